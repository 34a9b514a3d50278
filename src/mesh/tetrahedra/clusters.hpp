// Clustered local time stepping: the elements of cluster c take steps 2^c times the shortest.
#pragma once

#include <bit>

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::tetrahedra {

/// A run's *step* is the step of the last cluster, and a *tick* is the step of cluster 0.
struct Clusters {
  static constexpr int most = 11;

  double tick = 0;
  /// Each element's cluster. Neighbours differ by one at most, and across a fault not at all.
  std::vector<int> of;
  /// The number of elements in each cluster, on all ranks.
  std::vector<std::int64_t> sizes;

  int last() const { return static_cast<int>(sizes.size()) - 1; }
  int ticks() const { return 1 << last(); }
  double step() const { return tick * ticks(); }

  /// Returns the highest cluster that is between two steps after `done` ticks of a run's step.
  int last_meeting(int done) const {
    return std::countr_zero(static_cast<unsigned>(done | ticks()));
  }

  /// Returns the number of element updates in a run's step.
  double updates() const;
};

/// Assigns the clusters from each element's longest stable step, for ticks of the given length.
/// Collective.
Clusters make_clusters(const Mesh& mesh, const std::vector<double>& limits, double tick,
                       int most_clusters);

/// Returns the tick that needs the least work. A tick below the shortest limit may let many
/// elements into the next cluster. Collective.
double best_tick(const Mesh& mesh, const std::vector<double>& limits, double shortest,
                 int most_clusters);

}  // namespace hugoniot::tetrahedra
