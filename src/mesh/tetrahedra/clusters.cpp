#include "mesh/tetrahedra/clusters.hpp"

#include <numeric>

namespace hugoniot::tetrahedra {
namespace {

/// The tolerance lets a limit that is doubled but for rounding reach the next cluster.
int cluster_for(double limit, double tick, int most_clusters) {
  return std::clamp(std::ilogb(limit / tick * (1 + 1e-9)), 0, most_clusters - 1);
}

void smooth(const Mesh& mesh, std::vector<int>& clusters) {
  std::vector<int> unsettled(mesh.size());
  std::iota(unsettled.begin(), unsettled.end(), 0);
  while (!unsettled.empty()) {
    const int element = unsettled.back();
    unsettled.pop_back();
    for (const Face& face : mesh.elements[element].faces) {
      const int most = clusters[element] + (face.kind == FaceKind::fault ? 0 : 1);
      if (face.twin < 0 || clusters[face.neighbour()] <= most) continue;
      clusters[face.neighbour()] = most;
      unsettled.push_back(face.neighbour());
    }
  }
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
  Clusters clusters{tick, {}, {}};
  for (const double limit : limits) clusters.of.push_back(cluster_for(limit, tick, most_clusters));
  smooth(mesh, clusters.of);
  clusters.sizes.resize(std::ranges::max(clusters.of) + 1);
  for (const int cluster : clusters.of) ++clusters.sizes[cluster];
  return clusters;
}

double best_tick(const std::vector<double>& limits, int most_clusters) {
  constexpr int trials = 25;
  const double shortest = std::ranges::min(limits);
  std::pair best{HUGE_VAL, shortest};
  for (int trial = 0; trial < trials; ++trial) {
    const double tick = shortest * (1 - 0.5 * trial / trials);
    double work = 0;
    for (const double limit : limits) {
      work += std::ldexp(1 / tick, -cluster_for(limit, tick, most_clusters));
    }
    // More clusters have their own overhead, so a shorter tick must save at least 2%.
    if (work < 0.98 * best.first) best = {work, tick};
  }
  return best.second;
}

}  // namespace hugoniot::tetrahedra
