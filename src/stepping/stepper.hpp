#pragma once

#include <limits>

#include "stepping/kernel_queue.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// The steps of a method, as the time loop sees them.
///
/// Whoever writes a pool also makes its ghost cells, which is collective. A step never overwrites
/// its input, so it can be repaired or taken again. Launches take the step from the device's clock.
///
/// With local time steps, a level's step has two parts. Its `opening` runs when the step begins,
/// and lets the finer level `predict` its state. Its `stages` run once the finer level has caught
/// up. A stage of one level fills its own ghost cells at level jumps.
class Stepper {
 public:
  explicit Stepper(const Workspace& workspace) : workspace_(workspace) {}
  virtual ~Stepper() = default;

  /// Returns the stages of a step, the last of which also tracks the running maxima. They must not
  /// outlive the stepper.
  std::vector<Stage> whole_step(const Step& step) const;
  /// The pools of the states that the step writes, in the order of their times.
  virtual std::vector<Pool> written_by(const Step& step) const { return {step.next}; }

  /// Queues the openings of local steps that begin together, stage by stage in the given order.
  void open(std::span<const Step> steps) const;
  /// Returns the state at a tick within an opened step, if the method has ghost cells at jumps.
  virtual std::optional<PoolBlend> predict(const LevelStep& /*step*/, double /*tick*/) const {
    return {};
  }
  /// Puts the rate of one level of a state into that level's clock.
  void find_rate(Pool state, int level) const;

  /// Completes a state that no step has written: fills its slabs, and adds the step limits other
  /// than the wave speeds to its rate.
  virtual void adopt(Index steps) const;

  /// Begins the running maxima with the first state.
  void start_maxima() const;

  /// Queues a step, or what follows the opening of a local one.
  void take(const Step& step) const;

  /// Returns the pool whose fluxes the step applies, after queueing what computes it.
  virtual Pool input_of_fluxes(const Step& step) const { return step.old; }

  /// Puts the largest rate of a state, and its first bad cell, into the clock's findings.
  void reduce_speeds(Pool state, double bad_rate = inadmissible_rate,
                     int level = every_level) const;

  /// Starts the repair of a step, unless there is nothing safer to fall back on.
  virtual bool begin_repair(const Step& /*step*/) const { return false; }
  /// Redoes the step where it is inadmissible, and finds the wave speeds of the result. Rounds
  /// count from 0.
  virtual void repair(const Step& /*step*/, int /*round*/) const {}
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
  /// The greatest size of any unknown that `check` has seen, which a checkpoint keeps.
  double greatest_size = 0;
  /// Returns, for each unknown, the changes that a first-order step of that length would make to a
  /// packed state. The result is empty if the method cannot tell.
  virtual std::vector<Changes> try_step(Pool /*state*/, double /*length*/) const { return {}; }

 protected:
  /// Returns the stages of a step. The last must read or write the step's result.
  virtual std::vector<Stage> stages(const Step& step) const = 0;
  virtual std::vector<Stage> opening(const Step& /*step*/) const { return {}; }
  /// Runs a stage on the step's level, unless it names a level itself.
  void run(Stage stage, const Step& step) const;
  /// Adds to the rate of a state what the method's own limits on the step ask for.
  virtual void limit_by_method(const Part& /*part*/, Pool /*state*/) const {}
  /// Whether the stages themselves leave the result's rate in the clock. If not, a further pass
  /// over the state finds it, and checks that the result is admissible.
  virtual bool finds_rate() const { return false; }
  /// Adds the tracking of the running maxima to a stage that completes the step or its repair.
  void track_maxima_in(Stage& stage, const Step& step) const;

  /// The layers of ghost cells that a step reads of its input. Local steps need all of them.
  virtual int state_ghost_width() const { return workspace_.mesh().stencil().ghost_width; }

  /// Finds the rate of a state within a step, if other terms than the waves limit the step.
  void limit_step(const Part& part, Pool state) const;
  static void reduce_speeds_in_step(const Part& part, Pool state);

  const Workspace& workspace_;
};

}  // namespace hugoniot
