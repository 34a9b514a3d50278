#pragma once

#include <functional>

#include "run/local_stepping.hpp"

namespace hugoniot {

/// Starts the clock, and advances the state towards a goal. The executor's `Batching` takes the
/// steps, and a rejected one goes to the `Recovery`. Whatever changes the clock is collective.
class TimeLoop {
 public:
  explicit TimeLoop(const Workspace& workspace);

  /// Starts from the patches of state 0. Throws InputError if nothing can set the step, or a fixed
  /// step is unstable.
  void start();
  /// Resumes from a stored clock. The patches must be in the pool `state_after(stored.steps)`.
  void resume(const Clock& stored, const Repairs& repairs);
  /// Takes up to that many trial steps from state 0, at half the Courant number. They do not count
  /// towards the run. Returns how many were accepted.
  Index take_trial_steps(Index steps);

  /// Has `replace` queue the current state's new patches and rate, and then fills the ghost cells.
  void replace_state(const std::function<void()>& replace);

  /// Like `replace_state`, for a change that only moves patches between the ranks.
  void repartition(const std::function<void()>& move);
  /// Completes a state that was changed in place. If it was not, no bit of the run changes.
  void adopt_edited_state();
  void prepare_steps() { steps_.prepare(); }
  /// Has the next regrid come after that many steps of the finest level, or at that time.
  void schedule_regrid(int interval, double time);
  /// Has the mesh checked within cycles of local steps.
  void check_mesh_by(MeshCheck check);
  /// Returns the relative work of a patch on each level, or nothing if that is the same on all.
  std::vector<int> work_by_level() const;

  /// Throws NumericalError if an initial, restored or regridded state is inadmissible.
  void check_state(std::string_view occasion);

  /// The length of the next step, unless a stop shortens it.
  double next_step() const;

  void observe(StepObserver& observer) { steps_.observe(observer); }
  Stepper& stepper() const { return steps_.stepper(); }

  /// Takes one step or more, for a fraction of a second. Throws NumericalError.
  void advance(Goal goal);

  /// Makes the present step the run's last.
  void end_here() { clock_.stop_steps = clock_.steps; }

  const Clock& clock() const { return clock_; }
  double time() const { return clock_.time; }
  Index steps() const { return clock_.steps; }
  Snapshot snapshot() const { return {workspace_, state_after(clock_.steps), clock_.time}; }
  /// Returns the state whose fluxes the next full step would apply. It is valid until the next
  /// step or regrid. Collective.
  Snapshot snapshot_of_fluxes() const;
  const Repairs& repairs() const { return recovery_.repairs(); }
  /// The cell updates on all ranks, and the wall time of stepping, since the start or restart.
  double updates() const { return steps_.updates(); }
  double seconds() const { return seconds_; }
  /// Returns the number of device allocations made while stepping.
  Index allocations() const { return batching_->allocations(); }

 private:
  void reduce_speeds_of_state();
  void refuse_unstable_step() const;
  void choose_stepping(std::optional<bool> stored);
  void plan_step(const Goal& goal);
  bool advance_locally(const Goal& goal);
  void follow_forcing();
  void warn_if_step_is_tiny();

  const Workspace& workspace_;
  StepQueue steps_;
  Clock& clock_;
  std::unique_ptr<Batching> batching_;
  Recovery recovery_;
  Forcing forcing_;
  std::optional<LocalStepping> local_;
  bool warned_ = false;
  double seconds_ = 0;
};

}  // namespace hugoniot
