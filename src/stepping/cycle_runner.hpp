#pragma once

#include "stepping/cycle.hpp"
#include "stepping/step_queue.hpp"

namespace hugoniot {

/// Looks at the levels that have reached a time within a cycle, and returns whether the mesh must
/// be refined now. Collective.
using MeshCheck = std::function<bool(std::span<const LevelState>, double time)>;

/// Runs cycles of local steps. Each level has a clock on the device, so many steps are queued at a
/// time. A cycle never writes the state that it starts from. All calls are collective.
class CycleRunner {
 public:
  explicit CycleRunner(const StepQueue& steps);

  /// Returns the rate of each level in the run's current state.
  std::vector<double> find_rates();

  struct Outcome {
    /// The step that could not be accepted, if the cycle has failed.
    std::optional<LevelStep> failed{};
    double end_time = 0;
    Index repairs = 0;
  };

  /// Runs a cycle from the time of the run's clock until `end_time`. It cuts the cycle short if the
  /// waves outgrow a level's step, or if the check asks for a regrid. That may be null, and is made
  /// at the multiples of `Clock::regrid_interval`.
  Outcome run(Cycle& cycle, double end_time, const MeshCheck& check);

  /// The clock of each level after the last cycle, which has counted only that cycle.
  const std::vector<Clock>& clocks() const { return clocks_; }

 private:
  using Event = Cycle::Event;

  double time_at(int tick) const;
  double length_of(int ticks) const { return ticks * tick_length_; }
  Step with_registers(Step step) const;
  void start_clocks();
  void resume_clocks();
  void read_clocks();
  Index accepted_steps() const;

  std::vector<Event> queue_after(Event last, int most, int check_every) const;
  std::span<const Event> await(std::span<const Event> events, Index accepted_before,
                               Outcome& outcome);
  void queue_verdict(Event event, int row) const;
  bool repair(Event event, int row);
  bool is_last_of_tick(Event event) const;
  std::vector<LevelState> states_at(int tick) const;
  void cut(int tick);
  void gather_result() const;

  const StepQueue& steps_;
  const Workspace& workspace_;
  Kernel<LevelVerdictArguments> finish_level_step_;
  Buffer registers_;
  std::vector<Clock> clocks_;
  // The cycle under way.
  Cycle* cycle_ = nullptr;
  double end_time_ = 0;
  double tick_length_ = 0;
};

}  // namespace hugoniot
