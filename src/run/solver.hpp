#pragma once

#include "io/checkpoint.hpp"
#include "run/adaptive_mesh.hpp"
#include "run/hazard_record.hpp"

namespace hugoniot {

/// A case that is set up on this rank's device, ready for its next step. Members are in the order
/// of set-up.
struct Solver {
  /// Starts from the checkpoint, or from the initial state if that is null. Adds the time spent
  /// compiling to `compile_seconds`. Collective; throws InputError.
  Solver(const Case& spec, const Checkpoint* checkpoint, double& compile_seconds,
         bool profiles = false);

  /// Takes one step or more, and moves the sea floor if that is due. Throws NumericalError.
  void advance(Goal goal);

  /// Takes up a state that was changed in place. Collective.
  void adopt_edited_state();
  /// Whether the fields are sampled from the case only once, so that an edit of them lasts.
  bool keeps_fields() const { return !adaptive && workspace.spec().equation.seafloor() == nullptr; }

  /// Returns the peak device memory of any rank. Collective.
  Index peak_bytes() const;

  std::shared_ptr<Device> device;
  Profile profile;
  MemoryBudget budget;
  Workspace workspace;
  ExecutorChoice executor_choice;
  TimeLoop loop;
  std::optional<AdaptiveMesh> adaptive;
  std::optional<HazardRecord> hazard;
  double seafloor_seconds = 0;
  /// Whether a program may have changed the fields, which then differ from the case's.
  bool has_edited_fields = false;
  /// With wet-dry fronts, the change in each unknown's total from a restart's new levels or bed.
  std::vector<double> restart_gains;

 private:
  void resume(const Checkpoint& checkpoint);
  /// Has the fields sampled as they are at that time of the run. Returns whether that changes them.
  bool set_time_of_bed(double time);
};

}  // namespace hugoniot
