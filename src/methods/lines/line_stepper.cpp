#include "methods/lines/line_stepper.hpp"

#include <fmt/format.h>
#include "base/mpi.hpp"
#include "stepping/diagnosis.hpp"

namespace hugoniot {

LineStepper::LineStepper(const Workspace& workspace, int time_order, bool is_amended)
    : Stepper(workspace),
      time_order_(time_order),
      medium_(workspace),
      sweep_checks_(!is_amended && workspace.spec().point_sources.empty() &&
                    !workspace.spec().equation.has("implicit_source") &&
                    !workspace.spec().equation.has_step_limits()) {}

std::vector<LineSweep> LineStepper::sweeps(const Step& step) const {
  const Pool old = step.old;
  const std::vector<RungeKuttaStage> tableau = runge_kutta(time_order_);
  std::vector<LineSweep> all;
  for (int n = 0; n < std::ssize(tableau); ++n) {
    const bool is_last = n + 1 == std::ssize(tableau);
    all.push_back({tableau[n],
                   {old, n == 0 ? old : spare_pool(n - 1), is_last ? step.next : spare_pool(n)},
                   is_last});
    all.back().step = step;
  }
  return all;
}

std::vector<Pool> LineStepper::written_by(const Step& step) const {
  std::vector<Pool> pools;
  for (const LineSweep& sweep : sweeps(step)) pools.push_back(sweep.pools.output);
  return pools;
}

LineArguments LineStepper::arguments(const Part& part, const LineSweep& sweep,
                                     std::span<const Patch> rows) const {
  LineArguments all{stage_arguments(part, rows, sweep.pools, sweep.input_time, sweep.length,
                                    sweep.is_last && sweep_checks_)};
  for (int n = 0; n < std::ssize(sweep.shares); ++n) {
    if (sweep.shares[n] == 0) continue;
    all.earlier[all.terms] = part.state(spare_pool(n));
    all.shares[all.terms++] = sweep.shares[n];
  }
  all.jumps = part.tables.jumps.data();
  return all;
}

Access LineStepper::access_of(const LineSweep& sweep) const {
  Access access{{sweep.pools.base}, {sweep.pools.input}, {sweep.pools.output}};
  for (int n = 0; n < std::ssize(sweep.shares); ++n) {
    if (sweep.shares[n] != 0) access.reads.add(spare_pool(n));
  }
  return access;
}

void LineStepper::add_to_cells(const Part& part, const LineSweep& sweep) const {
  part.kernel_queue.added.add_to_cells(part, arguments(part, sweep, part.tables.patches).stage);
}

void LineStepper::apply(const Part& part, const LineSweep& sweep,
                        std::span<const Patch> rows) const {
  const Profile::Span span = part.kernel_queue.span("sweep");
  const LineArguments all = arguments(part, sweep, rows);
  kernels(part).launch(kernels(part).sweep, std::ssize(rows), all);
  part.kernel_queue.added.correct_cuts(part, all, std::ssize(rows), AddedTerms::Fluxes::full,
                                       sweep.of_input);
  if (!kernels(part).has_gradient_fluxes()) return;
  kernels(part).launch(kernels(part).gradient_fluxes, std::ssize(rows), all);
}

Stage LineStepper::stage_of(const LineSweep& sweep) const {
  const auto relax = [this, sweep](const Part& part, std::span<const Patch> rows) {
    if (!sweep.is_last || !part.spec().equation.has("implicit_source")) return;
    part.queue().launch(
        kernels(part).implicit_source, std::ssize(rows),
        {arguments(part, sweep, rows).stage.context, part.state(sweep.pools.output)});
  };
  const auto skeleton = [this, sweep, relax](const Part& part) {
    apply(part, sweep, part.tables.skeleton);
    add_to_cells(part, sweep);
    relax(part, part.tables.skeleton);
  };
  const auto enclave = [this, sweep, relax](const Part& part, std::span<const Patch> rows) {
    apply(part, sweep, rows);
    relax(part, rows);
  };
  Stage stage{access_of(sweep),
              {{sweep.pools.output, state_ghost_width(), sweep.output_time, sweep.of_output}},
              skeleton,
              enclave};
  stage.fill_jumps_first(sweep.pools.input, sweep.neighbours);
  return stage;
}

std::vector<Stage> LineStepper::sweep_stages(const Step& step) const {
  std::vector<Stage> all;
  for (const LineSweep& sweep : sweeps(step)) all.push_back(stage_of(sweep));
  return all;
}

std::vector<Stage> LineStepper::stages(const Step& step) const {
  std::vector<Stage> all = sweep_stages(step);
  add_rate(all, step);
  return all;
}

void LineStepper::add_rate(std::vector<Stage>& stages, const Step& step,
                           bool is_sweeps_result) const {
  if (!sweep_checks_ || !is_sweeps_result) {
    stages.back().append(
        [next = step.next](const Part& part) { reduce_speeds_in_step(part, next); });
  }
  limit_by_medium(stages, step);
}

void LineStepper::limit_by_medium(std::vector<Stage>& stages, const Step& step) const {
  const Work limit = [this, next = step.next](const Part& part) { medium_.limit_step(part, next); };
  if (!medium_.reads_state()) return stages.back().append(limit);
  stages.push_back({{.reads_around = {step.next}}, {}, limit});
  stages.back().fill_jumps_first(step.next, neighbours_at_end(step));
}

void LineStepper::adopt(Index steps) const {
  Stepper::adopt(steps);
  medium_.examine(state_after(steps));
}

std::string LineStepper::what_has_failed() const {
  return "An abrupt medium may need a smaller scheme.cfl; this one did not get through";
}

double LineStepper::duration(const Clock& clock) const {
  const Time& time = workspace_.spec().time;
  const double by_steps =
      time.steps ? static_cast<double>(*time.steps) * clock.longest_step() : Clock::never;
  return std::min(time.duration_or(by_steps), by_steps);
}

std::string LineStepper::in_words(Bits found, const std::vector<Component>& variables,
                                  Index steps) const {
  const bool has_one = found != nowhere;
  const std::string place =
      describe_cell(workspace_, state_after(steps), has_one ? found / max_unknowns : found);
  const std::string name = mpi::first_text(has_one ? variables[found % max_unknowns].name : "");
  return name.empty() ? "" : fmt::format("'{}' at {}", name, place);
}

std::string LineStepper::objection_to_mesh(const Clock& clock) {
  if (!workspace_.has_kernel("survey_medium")) return "";
  // Use a separate survey, since the steps keep reading the findings of `medium_`.
  const MediumSurvey medium(workspace_);
  medium.examine(state_after(clock.steps), duration(clock));
  const lines::MediumFindings found = medium.findings();
  medium_is_rough_ = mpi::any(found.is_rough != 0);
  const Case& spec = workspace_.spec();
  const std::vector<Component>& fields = spec.equation.variables.fields;
  if (const std::string place = in_words(found.abrupt, fields, clock.steps); !place.empty()) {
    return fmt::format("finite differences cannot cross the jump of the field {}. Take method = {}",
                       place, more_robust_methods());
  }
  if (const std::string place = in_words(found.unresolved, fields, clock.steps); !place.empty()) {
    return fmt::format(
        "the mesh does not resolve the field {}. With {}, waves would grow there before the "
        "end; take more cells, or method = {}",
        place, spec.scheme.title, more_robust_methods());
  }
  return "";
}

}  // namespace hugoniot
