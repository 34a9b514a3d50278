#include "schemes/finite_volume.hpp"

namespace hugoniot {

FiniteVolume::FiniteVolume(const Workspace& workspace)
    : workspace_(workspace),
      ghosts_(workspace),
      order_(workspace.spec().scheme.order),
      added_(workspace),
      sweeper_(workspace, workspace.queue()),
      repair_(workspace.scheme().kernel<RepairArguments>("repair")),
      reflux_(workspace.levels_kernel<RefluxArguments>("reflux")),
      survey_(workspace.problem().kernel<SurveyArguments>("survey")),
      track_maxima_(workspace.problem().kernel_if<MaximaArguments>(
          !workspace.spec().output.maxima.empty(), "track_maxima")),
      pools_{Buffer(workspace.device()), Buffer(workspace.device())},
      half_state_(workspace.device()),
      marks_(workspace.device()) {
  fit_pools();
}

std::vector<const void*> FiniteVolume::written_by_step(Index steps) const {
  if (order_ > 1) return {half_state_.data(), state(steps + 1)};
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
  if (order_ > 1) fit(half_state_, workspace_.mesh());
  sweeper_.fit(std::ssize(workspace_.mesh().patches()));
}

void* FiniteVolume::replace_state(Index steps, const Mesh& next) {
  fit(pools_[(steps + 1) % 2], next);
  std::swap(pools_[0], pools_[1]);
  return state(steps);
}

/// Below order 5, the first stage of a step is of first order.
int FiniteVolume::state_ghost_width() const {
  return order_ > 2 ? workspace_.mesh().stencil().ghost_width : 1;
}

void FiniteVolume::adopt(Index steps) const {
  const Mesh& mesh = workspace_.mesh();
  if (!workspace_.spec().equation.fields.empty()) {
    const std::size_t bytes = mesh.patches().size() * mesh.block_bytes();
    workspace_.queue().copy(state(steps + 1), state(steps), bytes);
    if (order_ > 1) workspace_.queue().copy(half_state_.data(), state(steps), bytes);
  }
  ghosts_.fill(state(steps), state_ghost_width(), 1);
  limit_step(state(steps));
}

void FiniteVolume::start_maxima() const {
  if (workspace_.spec().output.maxima.empty()) return;
  workspace_.queue().launch(track_maxima_, workspace_.tables().patches.size(),
                            {workspace_.context(), nullptr, state(0)});
}

void FiniteVolume::track_maxima(Index steps) const {
  if (workspace_.spec().output.maxima.empty()) return;
  workspace_.queue().launch(track_maxima_, workspace_.tables().patches.size(),
                            {workspace_.context(), state(steps), state(steps + 1)});
}

std::vector<FiniteVolume::Stage> FiniteVolume::stages(Index steps) const {
  const Domain& domain = workspace_.spec().domain;
  const auto from = [&](const void* input, double time, void* output, double length) {
    return StageArguments{workspace_.context(),
                          state(steps),
                          input,
                          output,
                          time,
                          length,
                          0,
                          domain.dim > 2 ? domain.patch : 1,
                          false};
  };
  using enum Sweeper::Role;
  const void* old = state(steps);
  void* half = half_state_.data();
  void* next = state(steps + 1);
  const int width = workspace_.mesh().stencil().ghost_width;
  if (order_ == 1) return {{last, from(old, 0, next, 1), 1, 1}};
  if (order_ == 2) {
    return {{predictor, from(old, 0, half, 0.5), 0.5, width, false},
            {last, from(half, 0.5, next, 1), 1, 1}};
  }
  return {{last, from(old, 0, next, 1), 1, width},
          {last, from(next, 1, half, 0.25), 0.5, width},
          {last, from(half, 0.5, next, 2.0 / 3), 1, width}};
}

void FiniteVolume::step(Index steps) const {
  std::vector<Stage> all = stages(steps);
  all.back().arguments.checks = !workspace_.spec().equation.has_step_limits();
  // A stiff source can throw one stage far off, and the next back to where it looks harmless.
  const bool watches_all = workspace_.spec().equation.may_be_stiff();
  for (const Stage& stage : all) {
    run(stage);
    if (&stage == &all.back() || (watches_all && stage.counts)) limit_step(stage.arguments.output);
  }
}

/// Does the skeleton, then the enclave while the skeleton's messages travel, then the slabs.
void FiniteVolume::run(const Stage& stage) const {
  const DeviceTables& tables = workspace_.tables();
  sweep(stage, 0, tables.skeleton_size);
  if (stage.counts) reflux({stage.arguments, nullptr});
  add_terms(stage, 0, tables.skeleton_size);
  added_.add_to_cells(stage.arguments);
  ghosts_.fill(stage.arguments.output, stage.ghost_width, stage.time, [&](int part, int parts) {
    const auto start = [&](int n) {
      return tables.skeleton_size + tables.enclave_size * n / parts;
    };
    sweep(stage, start(part), start(part + 1));
    add_terms(stage, start(part), start(part + 1));
  });
}

StageArguments FiniteVolume::from_row(const Stage& stage, Index first) const {
  StageArguments arguments = stage.arguments;
  arguments.context.patches = workspace_.tables().skeleton + first;
  return arguments;
}

void FiniteVolume::sweep(const Stage& stage, Index first, Index end) const {
  sweeper_.sweep(stage.role, from_row(stage, first), end - first);
}

void FiniteVolume::add_terms(const Stage& stage, Index first, Index end) const {
  added_.add_to_patches(from_row(stage, first), end - first);
}

void FiniteVolume::reflux(const RepairArguments& arguments) const {
  workspace_.queue().launch(reflux_, workspace_.mesh().coarse_side_cells(),
                            {arguments, workspace_.tables().jumps.data()});
}

void FiniteVolume::limit_step(const void* pool) const {
  if (!workspace_.spec().equation.has_step_limits()) return;
  workspace_.queue().launch(survey_, workspace_.tables().patches.size(),
                            {workspace_.context(), pool, inadmissible_rate, nullptr, true});
}

void FiniteVolume::mark_afresh(Index steps) {
  const Index bytes = workspace_.mesh().pool_cells();
  marks_.fit(bytes);
  workspace_.queue().clear(marks_.data(), bytes);
  survey(state(steps + 1), static_cast<unsigned char*>(marks_.data()));
}

void FiniteVolume::repair(Index steps) const {
  auto* marks = static_cast<unsigned char*>(marks_.data());
  const Index patches = workspace_.tables().patches.size();
  for (const Stage& stage : stages(steps)) {
    if (!stage.counts) continue;
    // The sweep's result still stands, unless a later stage or another term has changed it.
    if (order_ > 2 || !added_.empty()) sweep(stage, 0, patches);
    ghosts_.fill_marks(marks);
    workspace_.queue().launch(repair_, workspace_.mesh().cell_count(), {stage.arguments, marks});
    reflux({stage.arguments, marks});
    add_terms(stage, 0, patches);
    added_.add_to_cells(stage.arguments);
    ghosts_.fill(stage.arguments.output, stage.ghost_width, stage.time);
    survey(stage.arguments.output, marks);
  }
}

void FiniteVolume::survey(const void* pool, unsigned char* marks, double bad_rate) const {
  workspace_.queue().launch(survey_, workspace_.tables().patches.size(),
                            {workspace_.context(), pool, bad_rate, marks});
}

}  // namespace hugoniot
