#pragma once

#include <limits>

#include "stepping/kernel_queue.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// The steps of a method, as the time loop sees them.
///
/// Whoever writes a pool also makes its ghost cells, which is collective. A step never overwrites
/// its input, so it can be repaired or taken again. Launches take the step from the device's clock.
class Stepper {
 public:
  explicit Stepper(const Workspace& workspace) : workspace_(workspace) {}
  virtual ~Stepper() = default;

  /// Returns the stages of the step after `steps`, the last of which also tracks the running
  /// maxima. They must not outlive the stepper.
  std::vector<Stage> whole_step(Index steps) const;
  /// The pools of the states that this step writes, in the order of their times.
  virtual std::vector<Pool> written_by_step(Index steps) const { return {state_after(steps + 1)}; }

  /// Completes a state that no step has written: fills its slabs, and adds the step limits other
  /// than the wave speeds to its rate.
  virtual void adopt(Index steps) const;

  /// Begins the running maxima with the first state.
  void start_maxima() const;

  /// Queues the step after `steps`.
  void step(Index steps) const;

  /// Puts the largest rate of a state, and its first bad cell, into the clock's findings.
  void reduce_speeds(Pool state, double bad_rate = inadmissible_rate) const;

  /// Starts the repair of the step after `steps`, unless there is nothing safer to fall back on.
  virtual bool begin_repair(Index /*steps*/) const { return false; }
  /// Redoes the step where it is inadmissible, and finds the wave speeds of the result. Rounds
  /// count from 0.
  virtual void repair(Index /*steps*/, int /*round*/) const {}
  /// Returns a sentence on what was tried, for the error about a step that no repair has saved.
  virtual std::string what_has_failed() const = 0;
  /// Returns advice for a step that has shrunk to nothing. It may be empty.
  virtual std::string remedy_for_collapse() const { return ""; }

  // The checks below inspect the state between steps, without changing it. They are collective.
  /// Returns why the method would fail on this mesh, or "" if it would not.
  virtual std::string objection_to_mesh(const Clock& /*clock*/) { return ""; }
  /// The step after which `check` is next due.
  virtual Index next_check(Index /*steps*/) const { return std::numeric_limits<Index>::max(); }
  /// Throws NumericalError if a check is due, and finds the solution too rough for the method.
  virtual void check(const Clock& /*clock*/) {}
  /// Returns, for each unknown, the changes that a first-order step of that length would make to a
  /// packed state. The result is empty if the method cannot tell.
  virtual std::vector<Changes> try_step(Pool /*state*/, double /*length*/) const { return {}; }

 protected:
  /// Returns the stages of the step after `steps`. The last must read or write the step's result.
  virtual std::vector<Stage> stages(Index steps) const = 0;
  /// Whether the stages themselves leave the result's rate in the clock. If not, a further pass
  /// over the state finds it, and checks that the result is admissible.
  virtual bool finds_rate() const { return false; }
  /// Adds the tracking of the running maxima to a stage that completes the step or its repair.
  void track_maxima_in(Stage& stage, Index steps) const;

  /// The layers of ghost cells that a step reads of its input.
  virtual int state_ghost_width() const { return workspace_.mesh().stencil().ghost_width; }

  /// Finds the rate of a state within a step, if other terms than the waves limit the step.
  void limit_step(const Part& part, Pool state) const;
  static void reduce_speeds_in_step(const Part& part, Pool state);

  const Workspace& workspace_;
};

}  // namespace hugoniot
