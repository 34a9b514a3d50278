#pragma once

#include <array>
#include "stepping/stepper.hpp"

namespace hugoniot {

/// It reads some cells in the result of every step.
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  /// Of those cells; `no_address` for another rank's.
  virtual std::span<const Address> positions() const = 0;
  /// Queues the reading, from where the cells have been fetched to.
  virtual void record(const CellPools& pools) = 0;
};

/// Queues a method's steps, each with the clock's verdict on it, and keeps the host's copy of the
/// clock. All ranks have the same clock, so whatever changes it is collective.
class StepQueue {
 public:
  explicit StepQueue(const Workspace& workspace);
  StepQueue(const StepQueue&) = delete;
  StepQueue& operator=(const StepQueue&) = delete;

  const Workspace& workspace() const { return workspace_; }
  Stepper& stepper() const { return *stepper_; }

  void observe(StepObserver& observer);
  /// Null if there is none.
  StepObserver* observer() const { return observer_; }

  Clock& clock() { return clock_; }
  const Clock& clock() const { return clock_; }
  bool is_rejected() const { return clock_.status == Clock::Status::rejected; }
  void write_clock() const { workspace_.write_clock(clock_); }
  /// Waits for the device.
  void read_clock();

  /// Takes up to that many steps. Those after one that halts the clock do nothing.
  void run(Index count);
  /// Has the clock judge the step under way again, after a repair.
  void judge_again();

  /// Of the steps that have stood, in cells of all ranks.
  double updates() const { return updates_; }
  void count_updates(Index steps_before);
  void forget_updates() { updates_ = 0; }

 private:
  void prepare();
  void queue_verdict(Index steps);

  const Workspace& workspace_;
  std::unique_ptr<Stepper> stepper_;
  Kernel<Clock*> finish_step_;
  StepObserver* observer_ = nullptr;
  /// These queue a step after an even and after an odd number of steps, which swap their pools.
  std::array<std::function<void()>, 2> queue_step_;
  Clock clock_;
  double updates_ = 0;
};

}  // namespace hugoniot
