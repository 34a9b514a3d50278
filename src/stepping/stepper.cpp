#include "stepping/stepper.hpp"

namespace hugoniot {

void Stepper::adopt(Index steps) const {
  const Pool state = state_after(steps);
  workspace_.executor().adopt(state, state_ghost_width(),
                              [&](const Part& part) { limit_step(part, state); });
}

std::vector<Stage> Stepper::whole_step(const Step& step) const {
  std::vector<Stage> all = stages(step);
  if (!finds_rate()) {
    all.back().append([next = step.next](const Part& part) { reduce_speeds_in_step(part, next); });
  }
  track_maxima_in(all.back(), step);
  all.back().ends_step = true;
  return all;
}

void Stepper::run(Stage stage, const Step& step) const {
  if (stage.access.level == every_level) stage.access.level = step.level;
  workspace_.executor().run(stage);
}

void Stepper::take(const Step& step) const {
  for (Stage& stage : whole_step(step)) run(std::move(stage), step);
}

void Stepper::open(std::span<const Step> steps) const {
  std::vector<std::vector<Stage>> all;
  std::size_t most = 0;
  for (const Step& step : steps) most = std::max(most, all.emplace_back(opening(step)).size());
  for (std::size_t stage = 0; stage < most; ++stage) {
    for (std::size_t n = 0; n < steps.size(); ++n) {
      if (stage < all[n].size()) run(std::move(all[n][stage]), steps[n]);
    }
  }
}

void Stepper::find_rate(Pool state, int level) const {
  Stage stage{{.reads_around = {state}, .level = level}, {}, [&](const Part& part) {
                reduce_speeds_in_step(part, state);
                part.kernel_queue.ghosts.fill_boundary(part, {state, state_ghost_width(), 1});
                limit_by_method(part, state);
              }};
  // An offloaded batch has no ghost cells at level jumps until it is told where they come from.
  if (workspace_.spec().domain.nodes == 1) stage.fill_jumps_first(state, {{{state}}, {{state}}});
  workspace_.executor().run(stage);
}

void Stepper::start_maxima() const {
  if (workspace_.spec().equation.variables.maxima.empty()) return;
  constexpr Pool first = state_after(0);
  // A derived variable may read the ghost cells.
  if (!workspace_.spec().output.derived.empty()) adopt(0);
  workspace_.executor().visit(
      {.reads = {first}, .writes = {maxima_of(first)}}, [&](const Part& part) {
        const WholeState state = part.pools.whole(first);
        part.queue().launch(part.kernel_queue.track_maxima, part.patch_count(),
                            {part.context, state, state, true});
      });
}

void Stepper::track_maxima_in(Stage& stage, const Step& step) const {
  if (workspace_.spec().equation.variables.maxima.empty()) return;
  const Pool old = step.old;
  const Pool next = step.next;
  stage.access.reads.add(maxima_of(old));
  stage.access.writes.add(maxima_of(next));
  stage.append([old, next](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("running maxima");
    part.queue().launch(part.kernel_queue.track_maxima, part.patch_count(),
                        {part.context, part.pools.whole(old), part.pools.whole(next), false});
  });
}

void Stepper::limit_step(const Part& part, Pool state) const {
  if (workspace_.spec().finds_rate_apart()) return reduce_speeds_in_step(part, state);
  if (!workspace_.spec().solid) return;
  part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                      {part.context, part.state(state), inadmissible_rate, nullptr, true, true});
}

void Stepper::reduce_speeds_in_step(const Part& part, Pool state) {
  const Profile::Span span = part.kernel_queue.span("step limit");
  part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                      {part.context, part.state(state), inadmissible_rate, nullptr, true});
}

void Stepper::reduce_speeds(Pool state, double bad_rate, int level) const {
  workspace_.executor().visit({.reads = {state}, .level = level}, [&](const Part& part) {
    part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                        {part.context, part.state(state), bad_rate, nullptr});
  });
}

}  // namespace hugoniot
