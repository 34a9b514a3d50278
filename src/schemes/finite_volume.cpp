#include "schemes/finite_volume.hpp"

namespace hugoniot {
namespace {

/// The first stage of a step is of first order, and so is all else that reads a whole step's state.
constexpr int state_ghost_width = 1;

}  // namespace

FiniteVolume::FiniteVolume(const Workspace& workspace)
    : workspace_(workspace),
      ghosts_(workspace),
      last_stage_(workspace.scheme().kernel<StageArguments>("last_stage")),
      repair_(workspace.scheme().kernel<RepairArguments>("repair")),
      reflux_(workspace.levels_kernel<RefluxArguments>("reflux")),
      survey_(workspace.problem().kernel<SurveyArguments>("survey")),
      pools_{Buffer(workspace.device()), Buffer(workspace.device())},
      half_state_(workspace.device()),
      marks_(workspace.device()) {
  if (workspace.spec().scheme.order == 2) {
    predictor_ = workspace.scheme().kernel<StageArguments>("predictor");
  }
  fit_pools();
}

std::vector<const void*> FiniteVolume::written_by_step(Index steps) const {
  if (predictor_) return {half_state_.data(), state(steps + 1)};
  return {state(steps + 1)};
}

void FiniteVolume::fit(Buffer& pool, const Mesh& mesh) const {
  const bool is_new = pool.fit(mesh.tables().blocks * mesh.block_bytes());
  // Touching it now places its pages near the threads that will use them.
  if (is_new && workspace_.device().shares_host_memory()) {
    workspace_.queue().clear(pool.data(), pool.capacity());
  }
}

void FiniteVolume::fit_pools() {
  for (Buffer& pool : pools_) fit(pool, workspace_.mesh());
  if (predictor_) fit(half_state_, workspace_.mesh());
}

void* FiniteVolume::replace_state(Index steps, const Mesh& next) {
  fit(pools_[(steps + 1) % 2], next);
  std::swap(pools_[0], pools_[1]);
  return state(steps);
}

void FiniteVolume::fill_slabs(Index steps) const {
  ghosts_.fill(state(steps), state_ghost_width, 1);
}

void FiniteVolume::step(Index steps) const {
  if (predictor_) {
    const StageArguments half = stage(steps, state(steps), half_state_.data(), 0, 0.5);
    sweep_skeleton(*predictor_, half);
    finish_stage(*predictor_, half, workspace_.mesh().stencil().ghost_width);
  }
  const StageArguments last = last_stage(steps);
  sweep_skeleton(last_stage_, last);
  reflux({last, nullptr});
  finish_stage(last_stage_, last, state_ghost_width);
}

void FiniteVolume::sweep(const Kernel<StageArguments>& kernel, StageArguments arguments,
                         Index first, Index end) const {
  arguments.context.patches = workspace_.tables().skeleton + first;
  workspace_.queue().launch(kernel, end - first, arguments);
}

void FiniteVolume::sweep_skeleton(const Kernel<StageArguments>& kernel,
                                  const StageArguments& arguments) const {
  sweep(kernel, arguments, 0, workspace_.tables().skeleton_size);
}

/// Sweeps the enclave while the skeleton's messages travel, and then fills the output's slabs.
void FiniteVolume::finish_stage(const Kernel<StageArguments>& kernel,
                                const StageArguments& arguments, int ghost_width) const {
  const DeviceTables& tables = workspace_.tables();
  ghosts_.fill(arguments.output, ghost_width, arguments.length, [&](int part, int parts) {
    const auto start = [&](int n) {
      return tables.skeleton_size + tables.enclave_size * n / parts;
    };
    sweep(kernel, arguments, start(part), start(part + 1));
  });
}

void FiniteVolume::reflux(const RepairArguments& arguments) const {
  const Domain& domain = workspace_.spec().domain;
  const Index sides = workspace_.mesh().tables().own_coarse_jumps >> (domain.dim - 1);
  workspace_.queue().launch(reflux_, sides * domain.patch_cells() / domain.patch,
                            {arguments, workspace_.tables().jumps.data()});
}

void FiniteVolume::mark_afresh(Index steps) {
  const Index bytes = workspace_.mesh().pool_cells();
  marks_.fit(bytes);
  workspace_.queue().clear(marks_.data(), bytes);
  survey(state(steps + 1), static_cast<unsigned char*>(marks_.data()));
}

void FiniteVolume::repair(Index steps) const {
  auto* marks = static_cast<unsigned char*>(marks_.data());
  ghosts_.fill_marks(marks);
  workspace_.queue().launch(repair_, workspace_.mesh().cell_count(), {last_stage(steps), marks});
  reflux({last_stage(steps), marks});
  fill_slabs(steps + 1);
  survey(state(steps + 1), marks);
}

StageArguments FiniteVolume::stage(Index steps, const void* input, void* output, double input_time,
                                   double length) const {
  const Domain& domain = workspace_.spec().domain;
  return {workspace_.context(), state(steps), input, output,
          input_time,           length,       0,     domain.dim > 2 ? domain.patch : 1};
}

StageArguments FiniteVolume::last_stage(Index steps) const {
  if (predictor_) return stage(steps, half_state_.data(), state(steps + 1), 0.5, 1);
  return stage(steps, state(steps), state(steps + 1), 0, 1);
}

void FiniteVolume::survey(const void* pool, unsigned char* marks, double bad_rate) const {
  workspace_.queue().launch(survey_, workspace_.mesh().cell_count(),
                            {workspace_.context(), pool, bad_rate, marks});
}

}  // namespace hugoniot
