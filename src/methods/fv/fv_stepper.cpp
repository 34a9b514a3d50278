#include "methods/fv/fv_stepper.hpp"

#include <algorithm>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

const FvKernels& kernels(const Part& part) { return method_kernels<FvKernels>(part); }

/// Refills the boundary's ghost cells for a step of order 1. Such a step may evaluate the rules at
/// its middle, which was not known when its input was written; see `Clock::briefest`.
void centre_in_step(const Part& part, Pool pool) {
  if (part.spec().scheme.is_forward_euler) part.kernel_queue.ghosts.refill(part, pool, 0);
}

void reflux(const Part& part, const RepairArguments& arguments) {
  part.queue().launch(kernels(part).reflux, part.coarse_side_cells(),
                      {arguments, part.tables.jumps.data()});
}

/// Integrates a stiff source. This comes last, since it needs what all other terms have added.
void add_stiff_source(const Part& part, const StageArguments& arguments, Index count) {
  if (!part.spec().equation.traits.integrates_source) return;
  part.queue().launch(kernels(part).add_stiff_source, count, arguments);
}

}  // namespace

FvKernels::FvKernels(const Runtime& runtime, Queue& queue, int count)
    : sweeper(runtime, queue, count),
      repair(runtime.kernel<RepairArguments>("repair")),
      reflux(runtime.optional_kernel<RefluxArguments>("reflux")),
      add_stiff_source(runtime.optional_kernel<StageArguments>("add_stiff_source")) {}

void FvStepper::Sweep::amend(const Part& part, const StageArguments& arguments, Index count,
                             unsigned char* marks) const {
  using enum AddedTerms::Fluxes;
  const LineArguments marked{.stage = arguments, .marks = marks};
  part.kernel_queue.added.correct_cuts(part, marked, count, counts() ? full : first_order);
  if (counts()) part.kernel_queue.added.correct_side_flows(part, marked, count, weight);
}

std::vector<Pool> FvStepper::written_by_step(Index steps) const {
  if (order_ > 1) return {spare_pool(0), state_after(steps + 1)};
  return {state_after(steps + 1)};
}

/// At order 2, the first stage of a step is of first order.
int FvStepper::state_ghost_width() const {
  return order_ == 2 ? 1 : workspace_.mesh().stencil().ghost_width;
}

std::vector<FvStepper::Sweep> FvStepper::sweeps(Index steps) const {
  using enum Sweeper::Role;
  const Pool old = state_after(steps);
  const Pool half = spare_pool(0);
  const Pool next = other_state(old);
  const int width = workspace_.mesh().stencil().ghost_width;
  if (order_ == 1) return {{last, old, old, next, 0, 1, 1, width}};
  if (order_ == 2) {
    return {{predictor, old, old, half, 0, 0.5, 0.5, width, 0},
            {last, old, half, next, 0.5, 1, 1, 1}};
  }
  return {{last, old, old, next, 0, 1, 1, width, 1.0 / 6},
          {last, old, next, half, 1, 0.25, 0.5, width, 1.0 / 6},
          {last, old, half, next, 0.5, 2.0 / 3, 1, width, 2.0 / 3}};
}

std::vector<Stage> FvStepper::stages(Index steps) const {
  std::vector<Sweep> all = sweeps(steps);
  all.back().is_last = true;
  all.back().checks = !workspace_.spec().equation.has_step_limits();
  std::vector<Stage> result(all.size());
  std::ranges::transform(all, result.begin(), [this](const Sweep& each) { return stage_of(each); });
  return result;
}

Stage FvStepper::stage_of(const Sweep& sweep) const {
  const auto skeleton = [sweep](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("sweep", part.group);
    const StageArguments arguments = sweep.arguments(part, part.tables.skeleton);
    const Index count = std::ssize(part.tables.skeleton);
    centre_in_step(part, sweep.input);
    kernels(part).sweeper.sweep(sweep.role, arguments, count);
    // Level jumps and point sources index the whole table of patches, not only the skeleton.
    const StageArguments for_cells = sweep.arguments(part, part.tables.patches);
    if (sweep.counts()) reflux(part, {for_cells, nullptr});
    sweep.amend(part, arguments, count);
    part.kernel_queue.added.add_to_patches(part, arguments, count);
    part.kernel_queue.added.add_to_cells(part, for_cells);
    add_stiff_source(part, arguments, count);
  };
  const auto enclave = [sweep](const Part& part, std::span<const Patch> rows) {
    const Profile::Span span = part.kernel_queue.span("sweep", "enclave");
    const StageArguments arguments = sweep.arguments(part, rows);
    kernels(part).sweeper.sweep(sweep.role, arguments, std::ssize(rows));
    sweep.amend(part, arguments, std::ssize(rows));
    part.kernel_queue.added.add_to_patches(part, arguments, std::ssize(rows));
    add_stiff_source(part, arguments, std::ssize(rows));
  };
  // A stiff source can throw one stage far off and the next back, so check those stages too.
  const bool limits =
      sweep.is_last || (workspace_.spec().equation.may_be_stiff() && sweep.counts());
  const auto then = [this, sweep, limits](const Part& part) {
    if (limits) limit_step(part, sweep.output);
  };
  return {{{sweep.base}, {sweep.input}, {sweep.output}},
          {{sweep.output, sweep.ghost_width, sweep.output_time}},
          skeleton,
          enclave,
          then};
}

void FvStepper::mark(Pool state) const {
  const Access access{.reads = {state, marks_pool}, .writes = {marks_pool}};
  workspace_.executor().visit(access, [&](const Part& part) {
    part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                        {part.context, part.state(state), inadmissible_rate, part.marks()});
  });
}

bool FvStepper::begin_repair(Index steps) const {
  workspace_.executor().clear_marks();
  mark(state_after(steps + 1));
  return true;
}

void FvStepper::repair(Index steps, int /*round*/) const {
  const std::vector<Sweep> all = sweeps(steps);
  for (const Sweep& sweep : all) {
    if (!sweep.counts()) continue;
    workspace_.executor().share_marks();
    Stage stage = redoing(sweep);
    if (&sweep == &all.back()) track_maxima_in(stage, steps);
    workspace_.executor().run(stage);
    mark(sweep.output);
  }
}

Stage FvStepper::redoing(const Sweep& sweep) const {
  const Case& spec = workspace_.spec();
  // The sweep's result is still valid, unless a later stage or another term has changed it.
  const bool stands = order_ <= 2 && !spec.equation.has("gradient_flux") &&
                      spec.point_sources.empty() && !spec.equation.traits.integrates_source;
  const auto all_rows = [sweep, stands](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("repair");
    const RepairArguments arguments{sweep.arguments(part, part.tables.patches), part.marks()};
    centre_in_step(part, sweep.input);
    if (!stands || part.kernel_queue.added.amends_sweep()) {
      kernels(part).sweeper.sweep(sweep.role, arguments.stage, part.patch_count());
    }
    part.queue().launch(kernels(part).repair, part.cell_count(), arguments);
    reflux(part, arguments);
    sweep.amend(part, arguments.stage, part.patch_count(), part.marks());
    part.kernel_queue.added.add_to_patches(part, arguments.stage, part.patch_count());
    part.kernel_queue.added.add_to_cells(part, arguments.stage);
    add_stiff_source(part, arguments.stage, part.patch_count());
  };
  const Access access{{sweep.output}, {sweep.base, sweep.input, marks_pool}, {sweep.output}};
  return {access, {{sweep.output, sweep.ghost_width, sweep.output_time}}, all_rows};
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
