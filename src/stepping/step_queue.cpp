#include "stepping/step_queue.hpp"

#include "case/method.hpp"

namespace hugoniot {

StepQueue::StepQueue(const Workspace& workspace)
    : workspace_(workspace),
      stepper_(workspace.spec().scheme.method->make_stepper(workspace)),
      finish_step_(workspace.kernel<Clock*>("finish_step")) {
  prepare();
}

void StepQueue::observe(StepObserver& observer) {
  observer_ = &observer;
  prepare();
}

void StepQueue::prepare() {
  for (const int parity : {0, 1}) {
    queue_step_[parity] = workspace_.executor().prepared([this, parity] {
      stepper_->take(Step::after(parity));
      queue_verdict(parity);
    });
  }
}

void StepQueue::queue_verdict(Index steps) {
  if (observer_ != nullptr) {
    observer_->record(workspace_.executor().fetch(state_after(steps + 1), observer_->positions()));
  }
  workspace_.merge_findings();
  workspace_.queue().launch(finish_step_, 1, workspace_.context().clock);
}

void StepQueue::run(Index count) {
  for (Index i = 0; i < count; ++i) queue_step_[(clock_.steps + i) % 2]();
  read_clock();
}

void StepQueue::judge_again() {
  queue_verdict(clock_.steps);
  read_clock();
}

void StepQueue::read_clock() {
  const Index before = clock_.steps;
  clock_ = workspace_.read_clock();
  count_updates(before);
}

void StepQueue::count_updates(Index steps_before) {
  workspace_.profile().collect();
  updates_ += static_cast<double>(workspace_.mesh().all_elements()) *
              static_cast<double>(clock_.steps - steps_before);
}

}  // namespace hugoniot
