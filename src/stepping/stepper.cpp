#include "stepping/stepper.hpp"

namespace hugoniot {

void Stepper::adopt(Index steps) const {
  const Pool state = state_after(steps);
  workspace_.executor().adopt(state, state_ghost_width(),
                              [&](const Part& part) { limit_step(part, state); });
}

std::vector<Stage> Stepper::whole_step(Index steps) const {
  std::vector<Stage> all = stages(steps);
  if (!finds_rate()) {
    all.back().append(
        [steps](const Part& part) { reduce_speeds_in_step(part, state_after(steps + 1)); });
  }
  track_maxima_in(all.back(), steps);
  all.back().ends_step = true;
  return all;
}

void Stepper::step(Index steps) const {
  for (const Stage& stage : whole_step(steps)) workspace_.executor().run(stage);
}

void Stepper::start_maxima() const {
  if (workspace_.spec().output.maxima.empty()) return;
  constexpr Pool first = state_after(0);
  workspace_.executor().visit(
      {.reads = {first}, .writes = {maxima_of(first)}}, [&](const Part& part) {
        const WholeState state = part.pools.whole(first);
        part.queue().launch(part.kernel_queue.track_maxima, part.patch_count(),
                            {part.context, state, state, true});
      });
}

void Stepper::track_maxima_in(Stage& stage, Index steps) const {
  if (workspace_.spec().output.maxima.empty()) return;
  const Pool old = state_after(steps);
  const Pool next = other_state(old);
  stage.access.reads.add(maxima_of(old));
  stage.access.writes.add(maxima_of(next));
  stage.append([old, next](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("running maxima");
    part.queue().launch(part.kernel_queue.track_maxima, part.patch_count(),
                        {part.context, part.pools.whole(old), part.pools.whole(next), false});
  });
}

void Stepper::limit_step(const Part& part, Pool state) const {
  if (workspace_.spec().equation.has_step_limits()) reduce_speeds_in_step(part, state);
}

void Stepper::reduce_speeds_in_step(const Part& part, Pool state) {
  const Profile::Span span = part.kernel_queue.span("step limit");
  part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                      {part.context, part.state(state), inadmissible_rate, nullptr, true});
}

void Stepper::reduce_speeds(Pool state, double bad_rate) const {
  workspace_.executor().visit({.reads = {state}}, [&](const Part& part) {
    part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                        {part.context, part.state(state), bad_rate, nullptr});
  });
}

}  // namespace hugoniot
