#include <metis.h>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "mesh/tetrahedra/clusters.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// The fewest elements for each part, since METIS needs some to choose from.
constexpr int fewest_for_a_part = 16;

/// Returns the METIS balance constraint of each cluster. Ranks wait for one another in every tick,
/// so clusters are balanced separately, but those with little work share a neighbour's constraint.
std::vector<int> constraints_of(const Clusters& clusters) {
  const double least = 0.1 * clusters.updates();
  std::vector<int> constraints;
  double gathered = 0;
  double left = clusters.updates();
  for (int next = 0, cluster = 0; cluster <= clusters.last(); ++cluster) {
    if (gathered >= least && left >= least) {
      ++next;
      gathered = 0;
    }
    constraints.push_back(next);
    const auto work = static_cast<double>(clusters.sizes[cluster] << (clusters.last() - cluster));
    gathered += work;
    left -= work;
  }
  return constraints;
}

/// An element is weighted by its number of steps, and a face by its number of messages.
std::vector<idx_t> cut_with_metis(const Mesh& mesh, const Clusters& clusters, idx_t parts) {
  const std::vector<int> constraints = constraints_of(clusters);
  idx_t kinds = constraints.back() + 1;
  const double scale = std::min(1.0, 2e8 / clusters.updates());  // METIS may sum in 32 bits.
  const auto cost = [&](int cluster) {
    return static_cast<idx_t>(std::ceil(scale * (clusters.ticks() >> cluster)));
  };
  std::vector<idx_t> weights(std::size_t{1} * mesh.size() * kinds);
  std::vector<idx_t> starts{0};
  std::vector<idx_t> neighbours;
  std::vector<idx_t> traffic;
  for (int element = 0; element < mesh.size(); ++element) {
    const int cluster = clusters.of[element];
    weights[std::size_t{1} * element * kinds + constraints[cluster]] = cost(cluster);
    for (const Face& face : mesh.elements[element].faces) {
      // Across a short period, an element may meet itself or another twice.
      if (face.twin < 0 || face.neighbour() == element ||
          std::count(neighbours.begin() + starts.back(), neighbours.end(), face.neighbour()) > 0) {
        continue;
      }
      neighbours.push_back(face.neighbour());
      traffic.push_back(cost(std::min(cluster, clusters.of[face.neighbour()])));
    }
    starts.push_back(static_cast<idx_t>(neighbours.size()));
  }
  idx_t size = mesh.size();
  idx_t cut = 0;
  std::vector<idx_t> ranks(size);
  const int status =
      METIS_PartGraphKway(&size, &kinds, starts.data(), neighbours.data(), weights.data(), nullptr,
                          traffic.data(), &parts, nullptr, nullptr, nullptr, &cut, ranks.data());
  if (status != METIS_OK) {
    fail("METIS could not cut the mesh into {} parts; its status is {}", parts, status);
  }
  return ranks;
}

}  // namespace

std::vector<int> partition(const Mesh& mesh, const Clusters& clusters) {
  std::vector<int> ranks(mesh.size());
  const int parts = std::min(mpi::size(), mesh.size() / fewest_for_a_part);
  if (parts < 2) return ranks;
  mpi::on_root([&] { std::ranges::copy(cut_with_metis(mesh, clusters, parts), ranks.begin()); });
  MPI_Bcast(ranks.data(), mesh.size(), MPI_INT, 0, mpi::world());
  return ranks;
}

}  // namespace hugoniot::tetrahedra
