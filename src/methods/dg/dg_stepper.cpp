#include "methods/dg/dg_stepper.hpp"

namespace hugoniot {

DgStepper::DgStepper(const Workspace& workspace, int time_order)
    : LineStepper(workspace, time_order,
                  workspace.spec().refinement || workspace.spec().scheme.has_subcell_limiter),
      is_limited_(workspace.spec().scheme.has_subcell_limiter) {
  // A step may be recorded before any state is adopted.
  if (is_limited_) workspace.executor().clear_marks();
}

std::vector<Stage> DgStepper::stages(const Step& step) const {
  if (!is_limited_) return LineStepper::stages(step);
  std::vector<Stage> all = sweep_stages(step);
  add_limiter(all, step, first_round);
  return all;
}

void DgStepper::adopt(Index steps) const {
  if (is_limited_) workspace_.executor().clear_marks();
  LineStepper::adopt(steps);
}

void DgStepper::repair(const Step& step, int round) const {
  std::vector<Stage> all;
  add_limiter(all, step, first_round + 1 + round);
  track_maxima_in(all.back(), step);
  for (Stage& stage : all) run(std::move(stage), step);
  reduce_speeds(step.next, inadmissible_rate, step.level);
}

std::string DgStepper::what_has_failed() const {
  if (is_limited_) return "The subcell limiter did not help";
  if (workspace_.spec().equation.has("is_linear")) return LineStepper::what_has_failed();
  return "Shocks need a scheme.limiter; high order alone did not get through";
}

void DgStepper::add_to_cells(const Part& part, const LineSweep& sweep) const {
  add_mortars(part, arguments(part, sweep, part.tables.patches));
  LineStepper::add_to_cells(part, sweep);
}

void DgStepper::add_mortars(const Part& part, LineArguments arguments) {
  if (part.tables.jumps.empty()) return;
  const Profile::Span span = part.kernel_queue.span("mortars");
  const bool is_local = part.context.level != every_level;
  for (; arguments.axis < part.domain().dim; ++arguments.axis) {
    kernels(part).launch(is_local ? kernels(part).local_mortar : kernels(part).mortar,
                         std::ssize(part.tables.jumps), arguments);
    if (!part.spec().equation.has("gradient_flux")) continue;
    kernels(part).launch(kernels(part).gradient_mortar, std::ssize(part.tables.jumps), arguments);
  }
}

/// Appends the limiter's two stages: one marks the troubled elements, and one redoes their step.
void DgStepper::add_limiter(std::vector<Stage>& stages, const Step& step, int round) const {
  const Pool old = step.old;
  const Pool next = step.next;
  const auto find_troubled = [this, step, round](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("finding troubled elements");
    kernels(part).launch(kernels(part).find_troubled, part.patch_count(),
                         arguments_of_limiter(part, step, round));
  };
  const Pool limited = own_array_of(next, 0);
  Access finding{{marks_pool}, {old, next}, {limited, marks_pool}};
  if (round > first_round) finding.reads.add(limited);
  stages.push_back({finding, {{marks_pool, 1, 1}}, find_troubled});
  Access access{{next}, {old, marks_pool}, {next}};
  for (const LineSweep& sweep : sweeps(step)) {
    if (sweep.weight != 0) access.reads_around.add(access_of(sweep).reads_around);
  }
  stages.push_back(
      {.access = access,
       .outputs = {{next, state_ghost_width(), 1}},
       .skeleton = [this, step, round](const Part& part) { recompute(part, step, round); },
       .then = [this, next](const Part& part) { limit_step(part, next); }});
  limit_by_medium(stages, step);
}

LineArguments DgStepper::arguments_of_limiter(const Part& part, const Step& step, int round) const {
  const Pool old = step.old;
  const RungeKuttaStage whole_step{
      .shares = {}, .length = 1, .input_time = 0, .output_time = 1, .weight = 1};
  LineArguments all = arguments(part, {whole_step, {old, old, step.next}, false}, part.tables.rows);
  all.marks = part.marks();
  all.round = round;
  all.limited = part.pools[own_array_of(step.next, 0)];
  for (const LineSweep& sweep : sweeps(step)) {
    if (sweep.weight == 0) continue;
    all.earlier[all.terms] = part.state(sweep.pools.input);
    all.shares[all.terms++] = sweep.weight;
  }
  return all;
}

void DgStepper::recompute(const Part& part, const Step& step, int round) const {
  const LineArguments whole = arguments_of_limiter(part, step, round);
  // A local step has no troubled element at a level jump.
  for (int n = 0; n < whole.terms && !step.is_local(); ++n) {
    LineArguments taking_back = whole;
    taking_back.stage.input = whole.earlier[n];
    taking_back.stage.length = -whole.shares[n];
    add_mortars(part, taking_back);
  }
  const Profile::Span span = part.kernel_queue.span("subcells");
  // The subcells use one boundary flux for the whole step, so take it at the step's middle.
  part.kernel_queue.ghosts.refill(part, step.old, 0.5);
  kernels(part).launch(kernels(part).recompute, part.patch_count(), whole);
  LineArguments midway = whole;
  midway.stage.input_time = 0.5;
  midway.stage.checks = true;
  part.kernel_queue.added.correct_cuts(part, midway, part.patch_count(),
                                       AddedTerms::Fluxes::first_order);
  part.kernel_queue.ghosts.refill(part, step.old, 0);
}

}  // namespace hugoniot
