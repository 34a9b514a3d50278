#include "mesh/tetrahedra/clusters.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// The tolerance lets a limit that is doubled but for rounding reach the next cluster.
int cluster_for(double limit, double tick, int most_clusters) {
  return std::clamp(std::ilogb(limit / tick * (1 + 1e-9)), 0, most_clusters - 1);
}

}  // namespace

double Clusters::updates() const {
  double sum = 0;
  for (int cluster = 0; cluster <= last(); ++cluster) {
    sum += static_cast<double>(sizes[cluster] << (last() - cluster));
  }
  return sum;
}

Clusters make_clusters(const Mesh& mesh, const std::vector<double>& limits, double tick,
                       int most_clusters) {
  std::vector<Index> of(limits.size());
  std::ranges::transform(limits, of.begin(),
                         [&](double limit) { return cluster_for(limit, tick, most_clusters); });
  mesh.limit_jumps(of, [](const Face& face) { return face.kind == FaceKind::fault ? 0 : 1; });
  Clusters clusters{tick, {of.begin(), of.end()}, std::vector<std::int64_t>(Clusters::most)};
  for (const int element : mesh.own()) ++clusters.sizes[of[element]];
  mpi::reduce(clusters.sizes, MPI_SUM);
  while (clusters.sizes.back() == 0) clusters.sizes.pop_back();
  return clusters;
}

double best_tick(const Mesh& mesh, const std::vector<double>& limits, double shortest,
                 int most_clusters) {
  constexpr int trials = 25;
  std::pair best{HUGE_VAL, shortest};
  for (int trial = 0; trial < trials; ++trial) {
    const double tick = shortest * (1 - 0.5 * trial / trials);
    Index updates = 0;
    for (const int element : mesh.own()) {
      updates += 1 << (Clusters::most - cluster_for(limits[element], tick, most_clusters));
    }
    const double work = static_cast<double>(mpi::reduced(updates, MPI_SUM)) / tick;
    // More clusters have their own overhead, so a shorter tick must save at least 2%.
    if (work < 0.98 * best.first) best = {work, tick};
  }
  return best.second;
}

}  // namespace hugoniot::tetrahedra
