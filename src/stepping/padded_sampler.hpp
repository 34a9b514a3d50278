#pragma once

#include "stepping/padded_kernels.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

/// Measures the state of an equation of second order. Its calls are collective, and give every rank
/// the same bits.
class PaddedSampler {
 public:
  explicit PaddedSampler(const Workspace& workspace);

  // Points may lie behind a wall. If any lies outside the domain, the result is empty.
  /// Returns a jet of each value of the state, point by point.
  std::vector<Jet> jets_at(const Snapshot& state, const std::vector<Point<3>>& points);
  /// Returns the equation's diagnostics, point by point.
  std::vector<double> diagnostics_at(const Snapshot& state, const std::vector<Point<3>>& points);

  /// Returns the integral of each diagnostic's square, where an unknown is above `least`.
  std::vector<double> integrate_squares(const Snapshot& state, int unknown, double least);

 private:
  enum class Wanted : unsigned char { jets, diagnostics };
  struct Found {
    int patch;
    std::size_t number;
    PointInPatch point;
  };

  /// Returns this rank's points in the order of their patches, unless any lies outside the domain.
  std::optional<std::vector<Found>> locate(const std::vector<Point<3>>& points) const;
  std::vector<double> sample(const Snapshot& state, const std::vector<Point<3>>& points,
                             Wanted wanted);
  std::vector<double> sample_part(const Part& part, const Snapshot& state,
                                  const std::vector<Patch>& rows,
                                  const std::vector<PointInPatch>& points, Wanted wanted);

  const Workspace& workspace_;
  Index state_size_;
  Index diagnostic_count_;
  DeviceArray<Patch> rows_;
  DeviceArray<PointInPatch> points_;
  DeviceArray<double> jets_;
  DeviceArray<double> results_;
  Buffer in_cells_;
};

/// Returns the diagnostics of all cells of a resident state; see `DiagnosisArguments`.
Buffer diagnose_cells(const Snapshot& state);

}  // namespace hugoniot
