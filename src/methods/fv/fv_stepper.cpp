#include "methods/fv/fv_stepper.hpp"

#include <algorithm>

#include "base/mpi.hpp"
#include "case/sides.hpp"

namespace hugoniot {
namespace {

const FvKernels& kernels(const Part& part) { return method_kernels<FvKernels>(part); }

/// Refills the boundary's ghost cells for a step of order 1. Such a step may evaluate the rules at
/// its middle, which was not known when its input was written; see `Clock::briefest`.
void centre_in_step(const Part& part, Pool pool) {
  if (part.spec().scheme.is_forward_euler) part.kernel_queue.ghosts.refill(part, pool, 0);
}

}  // namespace

std::string merge_kernel(Sweeper::Role role, int angle) {
  return (role == Sweeper::Role::last ? "merge_" : "merge_predicted_") + std::to_string(angle);
}

FvKernels::FvKernels(const Runtime& runtime, Queue& queue, int count)
    : sweeper(runtime, queue, count),
      repair(runtime.kernel<RepairArguments>("repair")),
      slow_down(runtime.optional_kernel<RepairArguments>("slow_down")),
      reflux(runtime.optional_kernel<RefluxArguments>("reflux")),
      reflux_level(runtime.optional_kernel<RefluxArguments>("reflux_level")),
      add_stiff_source(runtime.optional_kernel<StageArguments>("add_stiff_source")),
      add_rain(runtime.optional_kernel<FlowArguments>("add_rain")),
      count_sections(runtime.optional_kernel<FlowArguments>("count_sections")),
      hold_solid(runtime.optional_kernel<StageArguments>("hold_solid")),
      stretch_step(runtime.optional_kernel<StageArguments>("stretch_step")) {
  for (const Sweeper::Role role : {Sweeper::Role::predictor, Sweeper::Role::last}) {
    update_fitted[static_cast<int>(role)] = runtime.optional_kernel<RepairArguments>(
        role == Sweeper::Role::last ? "update_fitted" : "predict_fitted");
    for (int angle = 2; angle >= 0; --angle) {
      if (!runtime.has_kernel(merge_kernel(role, angle))) continue;
      merges[static_cast<int>(role)].push_back(
          runtime.kernel<StageArguments>(merge_kernel(role, angle)));
    }
  }
}

void FvStepper::Sweep::complete(const Part& part, const StageArguments& arguments,
                                Index count) const {
  const Index groups = Index{part.domain().face_cells()} * most_merged_groups(part.domain().patch);
  for (const Kernel<StageArguments>& merge : kernels(part).merges[static_cast<int>(role)]) {
    part.queue().launch(merge, count * groups, arguments);
  }
  const EquationSpec& equation = part.spec().equation;
  if (equation.traits.integrates_source) {
    part.queue().launch(kernels(part).add_stiff_source, count, arguments);
  }
  if (equation.has_rain()) {
    part.queue().launch(kernels(part).add_rain, count * part.domain().face_cells(),
                        {{arguments, nullptr}, weight});
  }
  // Own steps do not conserve, so a closed domain would settle with the wrong totals.
  if (part.spec().time.residual && is_fed_from_outside(part.spec())) {
    part.queue().launch(kernels(part).stretch_step, count, arguments);
  }
  if (part.spec().solid) part.queue().launch(kernels(part).hold_solid, count, arguments);
}

void FvStepper::Sweep::add_to_patches(const Part& part, const StageArguments& arguments,
                                      Index count, unsigned char* marks) const {
  part.kernel_queue.added.add_to_patches(part, arguments, count);
  if (!part.spec().solid) return;
  const Profile::Span span = part.kernel_queue.span("solid");
  part.queue().launch(kernels(part).update_fitted[static_cast<int>(role)], count,
                      {arguments, marks});
}

void FvStepper::Sweep::amend(const Part& part, const StageArguments& arguments, Index count,
                             unsigned char* marks) const {
  using enum AddedTerms::Fluxes;
  const LineArguments marked{.stage = arguments, .marks = marks};
  part.kernel_queue.added.correct_cuts(part, marked, count,
                                       role == Sweeper::Role::last ? full : first_order);
  if (!counts()) return;
  part.kernel_queue.added.correct_side_flows(part, marked, count, weight);
  if (part.spec().output.sections.empty()) return;
  part.queue().launch(kernels(part).count_sections, count * part.domain().patch,
                      {{arguments, marks}, weight});
}

Registers FvStepper::Sweep::registers(const Part& part, const Step& step, int number) const {
  Registers all;
  if (number >= step.registers.count) return all;
  // An opening has only the fluxes at the start, which the finer level's opening has recorded.
  for (const LevelStep& finer :
       std::span(step.finer).first(opens && !step.finer.empty() ? 1 : step.finer.size())) {
    all.read[all.terms] = step.registers.at(all.terms, number);
    all.shares[all.terms++] = opens ? 1 : 1.0 * finer.length / step.length;
  }
  all.own_start = part.state(step.old);
  if (!step.coarser) return all;
  all.written = step.registers.at(step.substep(), number);
  all.weight = counts() ? weight : 1;
  all.adds = !is_first;
  all.coarser_start = part.state(step.coarser->old);
  return all;
}

void FvStepper::Sweep::reflux(const Part& part, const Step& step, unsigned char* marks) const {
  part.queue().launch(step.is_local() ? kernels(part).reflux_level : kernels(part).reflux,
                      part.coarse_side_cells(),
                      {{arguments(part, part.tables.patches), marks},
                       part.tables.jumps.data(),
                       registers(part, step, 0)});
}

std::vector<Pool> FvStepper::written_by(const Step& step) const {
  if (order_ > 1) return {spare_pool(0), step.next};
  return {step.next};
}

/// At order 2, the first stage of a step is of first order.
int FvStepper::state_ghost_width() const {
  const Case& spec = workspace_.spec();
  const bool is_narrow = order_ == 2 && !spec.may_step_locally() && !spec.always_reads_two_layers();
  return is_narrow ? 1 : workspace_.mesh().stencil().ghost_width;
}

std::vector<FvStepper::Sweep> FvStepper::sweeps(const Step& step) const {
  using enum Sweeper::Role;
  const Pool old = step.old;
  const Pool half = spare_pool(0);
  const Pool next = step.next;
  const int width = workspace_.mesh().stencil().ghost_width;
  if (order_ == 1) return {{last, old, old, next, 0, 1, 1, width}};
  if (order_ == 2) {
    return {{predictor, old, old, half, 0, 0.5, 0.5, width, 0},
            {last, old, half, next, 0.5, 1, 1, state_ghost_width()}};
  }
  std::vector<Sweep> all{{last, old, old, next, 0, 1, 1, width, 1.0 / 6},
                         {last, old, next, half, 1, 0.25, 0.5, width, 1.0 / 6},
                         {last, old, half, next, 0.5, 2.0 / 3, 1, width, 2.0 / 3}};
  all[1].is_first = all[2].is_first = false;
  return all;
}

std::vector<Stage> FvStepper::opening(const Step& step) const {
  const bool is_needed = order_ == 2 || !step.finer.empty() || step.registers.count > 1;
  if (order_ == 1 || !is_needed) return {};
  Sweep first = sweeps(step).front();
  first.output = spare_pool(0);
  first.weight = 0;
  first.opens = true;
  return {stage_of(first, step)};
}

std::optional<PoolBlend> FvStepper::predict(const LevelStep& step, double tick) const {
  if (order_ == 1) return PoolBlend{step.old};
  const double opened = step.planned * (order_ == 2 ? 0.5 : 1);
  return PoolBlend::between(step.old, spare_pool(0), (tick - step.start) / opened);
}

Pool FvStepper::input_of_fluxes(const Step& step) const {
  if (order_ != 2) return step.old;
  const Sweep half = sweeps(step).front();
  run(stage_of(half, step), step);
  return half.output;
}

/// The finer level keeps only its last step, so earlier times are extrapolated from that.
NeighbourStates FvStepper::neighbours(const Step& step, double fraction, bool opens) const {
  const double tick = step.tick_at(fraction);
  NeighbourStates found;
  if (step.coarser) found.coarser = predict(*step.coarser, tick);
  if (step.finer.empty()) return found;
  const LevelStep& finer = opens ? step.finer.front() : step.finer.back();
  const double within = order_ == 1 ? 0 : (tick - finer.start) / finer.length;
  found.finer = PoolBlend::between(finer.old, finer.next, within);
  return found;
}

std::vector<Stage> FvStepper::stages(const Step& step) const {
  std::vector<Sweep> all = sweeps(step);
  all.back().is_last = true;
  all.back().checks = !workspace_.spec().finds_rate_apart();
  if (order_ == 2 && step.is_local() && !step.is_cut()) all.erase(all.begin());
  std::vector<Stage> result;
  result.reserve(all.size());
  for (const Sweep& sweep : all) result.push_back(stage_of(sweep, step));
  return result;
}

Stage FvStepper::stage_of(const Sweep& sweep, const Step& step) const {
  const auto skeleton = [sweep, step](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("sweep", part.group);
    const StageArguments arguments = sweep.arguments(part, part.tables.skeleton);
    const Index count = std::ssize(part.tables.skeleton);
    centre_in_step(part, sweep.input);
    kernels(part).sweeper.sweep(sweep.role, arguments, count);
    if (sweep.counts()) sweep.reflux(part, step, nullptr);
    sweep.amend(part, arguments, count);
    sweep.add_to_patches(part, arguments, count);
    // Level jumps and point sources index the whole table of patches, not only the skeleton.
    part.kernel_queue.added.add_to_cells(part, sweep.arguments(part, part.tables.patches),
                                         sweep.registers(part, step, 1));
    sweep.complete(part, arguments, count);
  };
  const auto enclave = [sweep](const Part& part, std::span<const Patch> rows) {
    const Profile::Span span = part.kernel_queue.span("sweep", "enclave");
    const StageArguments arguments = sweep.arguments(part, rows);
    kernels(part).sweeper.sweep(sweep.role, arguments, std::ssize(rows));
    sweep.amend(part, arguments, std::ssize(rows));
    sweep.add_to_patches(part, arguments, std::ssize(rows));
    sweep.complete(part, arguments, std::ssize(rows));
  };
  // A stiff source can throw one stage far off and the next back, so check those stages too.
  const bool limits =
      sweep.is_last || (workspace_.spec().equation.may_be_stiff() && sweep.counts());
  const auto then = [this, sweep, limits](const Part& part) {
    if (limits) limit_step(part, sweep.output);
  };
  Stage stage{{{sweep.base}, {sweep.input}, {sweep.output}},
              {{sweep.output, sweep.ghost_width, sweep.output_time}},
              skeleton,
              enclave,
              then};
  stage.fill_jumps_first(sweep.input, neighbours(step, sweep.input_time, sweep.opens),
                         sweep.role == Sweeper::Role::predictor ? 1 : state_ghost_width());
  if (step.coarser) stage.access.reads.add(step.coarser->old);
  return stage;
}

void FvStepper::mark(Pool state, int level) const {
  const Access access{.reads = {state, marks_pool}, .writes = {marks_pool}, .level = level};
  workspace_.executor().visit(access, [&](const Part& part) {
    part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                        {part.context, part.state(state), inadmissible_rate, part.marks()});
  });
}

bool FvStepper::begin_repair(const Step& step) const {
  workspace_.executor().clear_marks();
  mark(step.next, step.level);
  return true;
}

void FvStepper::repair(const Step& step, int /*round*/) const {
  const std::vector<Sweep> all = sweeps(step);
  for (const Sweep& sweep : all) {
    if (!sweep.counts()) continue;
    workspace_.executor().share_marks();
    Stage stage = redoing(sweep, step);
    if (&sweep == &all.back()) track_maxima_in(stage, step);
    run(std::move(stage), step);
    mark(sweep.output, step.level);
  }
}

Stage FvStepper::redoing(const Sweep& sweep, const Step& step) const {
  const Case& spec = workspace_.spec();
  // The sweep's result is still valid, unless a later stage or another term has changed it.
  const bool stands = order_ <= 2 && !spec.equation.has("gradient_flux") &&
                      spec.point_sources.empty() && !spec.equation.traits.integrates_source &&
                      spec.domain.chart.merged == 0 && !spec.equation.has_rain() &&
                      !spec.time.residual;
  const auto all_rows = [sweep, step, stands](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("repair");
    const StageArguments arguments = sweep.arguments(part, part.tables.rows);
    centre_in_step(part, sweep.input);
    if (!stands || part.kernel_queue.added.amends_sweep()) {
      kernels(part).sweeper.sweep(sweep.role, arguments, part.patch_count());
    }
    part.queue().launch(kernels(part).repair, part.cell_count(), {arguments, part.marks()});
    sweep.reflux(part, step, part.marks());
    sweep.amend(part, arguments, part.patch_count(), part.marks());
    sweep.add_to_patches(part, arguments, part.patch_count(), part.marks());
    part.kernel_queue.added.add_to_cells(part, sweep.arguments(part, part.tables.patches),
                                         sweep.registers(part, step, 1));
    sweep.complete(part, arguments, part.patch_count());
    if (!part.domain().chart.is_curved()) return;
    part.queue().launch(kernels(part).slow_down, part.cell_count(), {arguments, part.marks()});
  };
  const Access access{{sweep.output}, {sweep.base, sweep.input, marks_pool}, {sweep.output}};
  Stage stage{access, {{sweep.output, sweep.ghost_width, sweep.output_time}}, all_rows};
  stage.fill_jumps_first(sweep.input, neighbours(step, sweep.input_time, false));
  if (order_ == 2) stage.fill_jumps_first(sweep.base, neighbours(step, 0, false));
  if (step.coarser) stage.access.reads.add(step.coarser->old);
  return stage;
}

std::vector<Changes> FvStepper::try_step(Pool state, double length) const {
  const auto kernel = workspace_.kernel<ChangeArguments>("find_changes");
  const int unknowns = workspace_.spec().equation.variables.unknown_count();
  Queue& queue = workspace_.queue();
  const DeviceArray<Changes> found(workspace_.device(), queue, std::vector<Changes>(unknowns));
  workspace_.executor().visit({.reads_around = {state}}, [&](const Part& part) {
    part.queue().launch(kernel, part.cell_count(),
                        {part.context, part.state(state), length, found.data()});
  });
  std::vector<Changes> all = found.download(queue, 0, unknowns);
  for (Changes& each : all) {
    each = {mpi::reduced(each.largest, MPI_MAX), mpi::reduced(each.largest_lost, MPI_MAX)};
  }
  return all;
}

}  // namespace hugoniot
