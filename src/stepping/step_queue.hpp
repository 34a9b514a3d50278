#pragma once

#include <array>
#include "stepping/stepper.hpp"

namespace hugoniot {

/// Reads some cells in the result of every step.
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  /// Returns the positions of the observed cells, with `no_address` for those of other ranks.
  virtual std::span<const Address> positions() const = 0;
  /// Queues the reading of the cells from the pools that they have been fetched into.
  virtual void record(const CellPools& pools) = 0;

  // A cycle of local steps records each level's steps in numbered rows.
  /// Begins a cycle, and returns the number of rows.
  virtual int begin_cycle() = 0;
  /// Queues the reading of the level's cells, if it has any, from the result of its step.
  virtual void record(const Step& step, int row) = 0;
  /// Fetches the first rows, which hold accepted steps of those levels.
  virtual void fetch_rows(std::span<const int> levels) = 0;
  /// Keeps the readings of a cycle, which counts as one step of the run, or drops them.
  virtual void accept_cycle() = 0;
  virtual void reject_cycle() = 0;
};

/// Queues a method's steps, each with the kernel that accepts or rejects it, and keeps the host's
/// copy of the clock. All ranks have the same clock, so whatever changes it is collective.
class StepQueue {
 public:
  explicit StepQueue(const Workspace& workspace);
  StepQueue(const StepQueue&) = delete;
  StepQueue& operator=(const StepQueue&) = delete;

  const Workspace& workspace() const { return workspace_; }
  Stepper& stepper() const { return *stepper_; }

  /// Prepares the launches of a step, as is needed again when a pool has moved.
  void prepare();
  void observe(StepObserver& observer);
  /// Returns the observer, or null if there is none.
  StepObserver* observer() const { return observer_; }

  Clock& clock() { return clock_; }
  const Clock& clock() const { return clock_; }
  bool is_rejected() const { return clock_.status == Clock::Status::rejected; }
  void write_clock() const { workspace_.write_clock(clock_); }
  /// Waits for the device, and updates the host's copy of the clock.
  void read_clock();

  /// Takes up to that many steps. Those after one that halts the clock do nothing.
  void run(Index count);
  /// Has the clock accept or reject the current step again, after a repair.
  void judge_again();

  /// Returns the cell updates of the accepted steps, on all ranks.
  double updates() const { return updates_; }
  void count_updates(Index steps_before);
  void add_updates(double count) { updates_ += count; }
  void forget_updates() { updates_ = 0; }

 private:
  void queue_verdict(Index steps);

  const Workspace& workspace_;
  std::unique_ptr<Stepper> stepper_;
  Kernel<Clock*> finish_step_;
  StepObserver* observer_ = nullptr;
  /// The functions that queue a step after an even and an odd number of steps, with swapped pools.
  std::array<std::function<void()>, 2> queue_step_;
  Clock clock_;
  double updates_ = 0;
};

}  // namespace hugoniot
