#pragma once

#include "case/forcing.hpp"
#include "run/recovery.hpp"
#include "stepping/cycle_runner.hpp"

namespace hugoniot {

/// Advances the run's clock by cycles of local time steps, each of which counts as one step. Where
/// a cycle fails or gains nothing, it has the clock take global steps. All calls are collective.
class LocalStepping {
 public:
  LocalStepping(StepQueue& steps, Forcing& forcing, Repairs& repairs)
      : steps_(steps),
        clock_(steps.clock()),
        forcing_(forcing),
        repairs_(repairs),
        runner_(steps) {}

  /// Plans each level's step for the current state. Returns nothing if no wave moves.
  std::optional<Rhythm> plan() { return plan(runner_.find_rates()); }

  /// Has the mesh checked within long cycles.
  void check_mesh_by(MeshCheck check) { check_ = std::move(check); }

  /// Takes a cycle that does not pass the clock's stop, and returns true. Or else it sets
  /// `Clock::global_until`, and returns false. The state then lacks its ghost cells and its rate.
  bool advance();

  /// Returns the steps of each level in the last planned cycle.
  const std::vector<int>& steps_by_level() const { return steps_by_level_; }

 private:
  std::optional<Rhythm> plan(const std::vector<double>& rates);
  double end_of_cycle(const Rhythm& rhythm, int ticks);
  void accept(const Cycle& cycle, const CycleRunner::Outcome& outcome);

  StepQueue& steps_;
  Clock& clock_;
  Forcing& forcing_;
  Repairs& repairs_;
  CycleRunner runner_;
  MeshCheck check_;
  std::vector<Index> patches_by_level_;
  std::vector<int> steps_by_level_;
};

}  // namespace hugoniot
