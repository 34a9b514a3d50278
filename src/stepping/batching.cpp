#include "stepping/batching.hpp"

#include <algorithm>
#include <cmath>
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "stepping/step_queue.hpp"

namespace hugoniot {
namespace {

class QueuedBatching : public Batching {
 public:
  void advance(StepQueue& steps, const Goal& goal, const std::function<void()>& recover) override {
    const Stopwatch watch;
    const Clock& clock = steps.clock();
    const Device& device = steps.workspace().device();
    const double halt = std::min({goal.stop_time, goal.pause_time, clock.resolved_until});
    const double to_stop = std::ceil((halt - clock.time) / clock.step);
    const Index most = std::min(most_, std::min(goal.last_step, clock.stop_steps) - clock.steps);
    const auto count = static_cast<Index>(std::clamp(to_stop, 1.0, static_cast<double>(most)));
    const Index allocated = device.allocations();
    steps.run(count);
    const bool has_trouble = steps.is_rejected();
    if (has_trouble) recover();
    allocations_ += device.allocations() - allocated;
    // Rejected steps tend to recur, and each wastes the rest of its batch.
    most_ = has_trouble ? 1 : next_batch(most_, count, mpi::reduced(watch.seconds(), MPI_MAX));
  }

  Index allocations() const override { return allocations_; }

 private:
  Index most_ = 1;
  Index allocations_ = 0;
};

}  // namespace

std::unique_ptr<Batching> queued_batching() { return std::make_unique<QueuedBatching>(); }

}  // namespace hugoniot
