#pragma once

#include <limits>

#include "run/engine.hpp"

namespace hugoniot {

/// Writes a run's checkpoints. They fall between the steps that the run takes anyway, so asking for
/// them changes no result.
class Checkpointer {
 public:
  /// The run starts from `source`, unless that is null.
  Checkpointer(const Case& spec, const RunFolder& folder, const Engine& engine,
               const Checkpoint* source);

  /// Limits the goal, so that a batch of steps skips no checkpoint.
  void limit(Goal& goal) const;
  bool is_due() const { return clock_.time >= next_time_ || clock_.steps >= next_step_; }

  /// Writes a checkpoint, unless this step already has one. Collective.
  void write(const History& history);
  /// Lets the present step have a checkpoint again.
  void note_changed_state() { latest_step_ = none; }

  /// Returns the path of the latest checkpoint, which is empty if there is none.
  const std::filesystem::path& latest() const { return latest_; }
  /// Returns a generous estimate of the seconds that the next checkpoint will take.
  double seconds_for_next(double wall_time) const;
  double seconds() const { return seconds_; }

 private:
  void plan_next();
  void remove_surplus() const;

  const Case& spec_;
  const RunFolder& folder_;
  const Engine& engine_;
  const Clock& clock_;
  std::filesystem::path latest_;
  Index latest_step_ = -1;
  double next_time_ = Clock::never;
  Index next_step_ = std::numeric_limits<Index>::max();
  double seconds_ = 0;
  struct {
    double seconds = 0;
    double bytes = 0;
  } last_;
};

}  // namespace hugoniot
