#pragma once

#include "case/spacetime.hpp"
#include "relativity/horizon_tracker.hpp"
#include "relativity/waves.hpp"
#include "run/solver.hpp"
#include "run/spacetime/time_table.hpp"
#include "stepping/padded_sampler.hpp"

namespace hugoniot {

/// Measures a spacetime at even times, at which all levels meet: the punctures' places, the
/// horizons, the waves and the constraints. It has the mesh follow the punctures. Its calls are
/// collective.
class SpacetimeWatch {
 public:
  /// Continues the checkpoint's tables, if there is one.
  SpacetimeWatch(Solver& solver, const Checkpoint* source);

  void limit(Goal& goal) const;
  void look_if_due();

  /// Brings the tables' files up to date, but for those of the strain.
  void write_tables(const RunFolder& folder);
  void write_strain(const RunFolder& folder) const;
  void add_to(CheckpointBody& body) const;
  SpacetimeReport report() const;

 private:
  double due() const;
  Settings layout() const;
  void restore(const Checkpoint& source);
  TimeTable stored_holes() const;

  std::vector<Vector3> places() const;
  std::vector<Vector3> velocities_at(const Snapshot& state, const std::vector<Vector3>& places);
  void move_punctures(const Snapshot& state);
  void move_balls(double time);
  void find_horizons(const Snapshot& state);
  void measure_waves(const Snapshot& state);
  void measure_constraints(const Snapshot& state);
  relativity::Strain strain_on(std::size_t sphere) const;

  Solver& solver_;
  const Case& spec_;
  const Spacetime& spacetime_;
  PaddedSampler sampler_;
  relativity::HorizonTracker tracker_;
  /// The tables in the order of `Spacetime::Table`, without those of the strain.
  std::vector<TimeTable> tables_;
};

}  // namespace hugoniot
