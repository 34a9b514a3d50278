#include "schemes/stepper.hpp"

#include "schemes/finite_volume.hpp"
#include "schemes/high_order.hpp"

namespace hugoniot {

void Stepper::adopt(Index steps) const {
  const Pool state = state_after(steps);
  workspace_.residency().adopt(state, state_ghost_width(),
                               [&](const Part& part) { limit_step(part, state); });
}

void Stepper::start_maxima() const {
  if (workspace_.spec().output.maxima.empty()) return;
  constexpr Pool first = state_after(0);
  workspace_.residency().visit({.reads = {first}, .writes = {first}}, [](const Part& part) {
    part.queue().launch(part.lane.track_maxima, part.patch_count(),
                        {part.context, nullptr, part.pools[first]});
  });
}

void Stepper::track_maxima(const Part& part, Pool before, Pool after) const {
  if (workspace_.spec().output.maxima.empty()) return;
  const Profile::Span span = part.lane.span("running maxima");
  part.queue().launch(part.lane.track_maxima, part.patch_count(),
                      {part.context, part.pools[before], part.pools[after]});
}

void Stepper::limit_step(const Part& part, Pool state) const {
  if (workspace_.spec().equation.has_step_limits()) survey_in_step(part, state);
}

void Stepper::survey_in_step(const Part& part, Pool state) {
  const Profile::Span span = part.lane.span("step limit");
  part.queue().launch(part.lane.survey, part.patch_count(),
                      {part.context, part.pools[state], inadmissible_rate, nullptr, true});
}

void Stepper::survey(Pool state, double bad_rate) const {
  workspace_.residency().visit({.reads = {state}}, [&](const Part& part) {
    part.queue().launch(part.lane.survey, part.patch_count(),
                        {part.context, part.pools[state], bad_rate, nullptr});
  });
}

std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) {
  if (workspace.spec().scheme.is_pointwise()) return std::make_unique<HighOrder>(workspace);
  return std::make_unique<FiniteVolume>(workspace);
}

}  // namespace hugoniot
