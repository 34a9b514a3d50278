#include "schemes/finite_volume.hpp"

#include "schemes/initial_state.hpp"

namespace hugoniot {

FiniteVolume::FiniteVolume(const Workspace& workspace, const std::string& scheme_binary)
    : workspace_(workspace),
      module_(workspace.device().load(scheme_binary)),
      last_stage_(module_->kernel<StageArguments>("last_stage")),
      repair_(module_->kernel<RepairArguments>("repair")),
      fill_boundary_(workspace.problem().kernel<BoundaryArguments>("fill_boundary")),
      survey_(workspace.problem().kernel<SurveyArguments>("survey")),
      slabs_(workspace.device(), workspace.queue(), workspace.mesh().slabs()),
      pools_{workspace.allocate_pool(), workspace.allocate_pool()} {
  if (workspace.spec().scheme.order == 1) return;
  predictor_ = module_->kernel<StageArguments>("predictor");
  half_state_ = workspace.allocate_pool();
}

std::vector<const void*> FiniteVolume::written_by_step(Index steps) const {
  if (predictor_) return {half_state_.get(), state(steps + 1)};
  return {state(steps + 1)};
}

void FiniteVolume::begin() {
  fill_initial_state(workspace_, state(0));
  // It is the end of a step of no length.
  fill_slabs(state(0), 1);
  survey(state(0), nullptr);
}

void FiniteVolume::step(Index steps) {
  Queue& queue = workspace_.queue();
  const Index patches = std::ssize(workspace_.mesh().patches());
  if (predictor_) {
    queue.launch(*predictor_, patches, stage(steps, state(steps), half_state_.get(), 0, 0.5));
    fill_slabs(half_state_.get(), 0.5);
  }
  queue.launch(last_stage_, patches, last_stage(steps));
  fill_slabs(state(steps + 1), 1);
}

void FiniteVolume::mark_afresh(Index steps) {
  const Index bytes = workspace_.mesh().pool_cells();
  if (!marks_) marks_ = workspace_.device().allocate(bytes);
  workspace_.queue().clear(marks_.get(), bytes);
  survey(state(steps + 1), static_cast<unsigned char*>(marks_.get()));
}

void FiniteVolume::repair(Index steps) {
  auto* marks = static_cast<unsigned char*>(marks_.get());
  workspace_.queue().launch(repair_, workspace_.mesh().cell_count(), {last_stage(steps), marks});
  fill_slabs(state(steps + 1), 1);
  survey(state(steps + 1), marks);
}

StageArguments FiniteVolume::stage(Index steps, const void* input, void* output, double input_time,
                                   double length) const {
  const Domain& domain = workspace_.spec().domain;
  return {workspace_.context(), state(steps), input, output,
          input_time,           length,       0,     domain.dim > 2 ? domain.patch : 1};
}

StageArguments FiniteVolume::last_stage(Index steps) const {
  if (predictor_) return stage(steps, half_state_.get(), state(steps + 1), 0.5, 1);
  return stage(steps, state(steps), state(steps + 1), 0, 1);
}

void FiniteVolume::fill_slabs(void* pool, double time) {
  workspace_.queue().launch(fill_boundary_, slabs_.size() * workspace_.mesh().slab_shape().cells(),
                            {workspace_.context(), slabs_.data(), pool, time});
}

void FiniteVolume::survey(const void* pool, unsigned char* marks, double bad_rate) {
  workspace_.queue().launch(survey_, workspace_.mesh().cell_count(),
                            {workspace_.context(), pool, bad_rate, marks});
}

}  // namespace hugoniot
