#include "mesh/tetrahedra/partition.hpp"

#include <metis.h>

#include <numeric>
#include <random>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "mesh/tetrahedra/locator.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// The fewest elements for each part, since METIS needs some to choose from.
constexpr int fewest_for_a_part = 16;

/// Returns the place of a point along Morton's curve.
Bits morton_key(const Vector3& x, const Domain& box) {
  constexpr unsigned digits = 21;
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) size = std::max(size, box.upper[axis] - box.lower[axis]);
  Bits key = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto steps = static_cast<Bits>((x[axis] - box.lower[axis]) / size * ((1U << digits) - 1));
    for (unsigned digit = 0; digit < digits; ++digit) {
      key |= (steps >> digit & 1U) << (3 * digit + axis);
    }
  }
  return key;
}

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

/// Compact groups of a rank's elements. METIS cuts their graph, which is small enough for one rank.
class Blocks {
 public:
  /// A block's work is the number of its elements' steps, and an edge's that of its messages.
  struct Weight {
    int constraint;
    Index work;
  };
  struct Edge {
    int from;
    int to;
    Index work;
  };

  Blocks(const Mesh& mesh, const Clusters& clusters, Index size)
      : mesh_(mesh),
        clusters_(clusters),
        constraints_(constraints_of(clusters)),
        of_(mesh.size(), -1) {
    const Locator locator(mesh);
    for (const int seed : locator.order()) {
      if (of_[seed] < 0) grow(seed, size);
    }
    const int before = mpi::sum_before(static_cast<int>(weights_.size()));
    for (int& block : of_) block += before;
    mesh.update_ghosts(of_);
  }

  /// Returns the number of an element's block among those of all ranks.
  int of(int element) const { return of_[element]; }
  int kinds() const { return constraints_.back() + 1; }
  const std::vector<Weight>& weights() const { return weights_; }

  /// Returns the edges from this rank's blocks, in order.
  std::vector<Edge> edges() const {
    std::vector<Edge> all;
    for (const int element : mesh_.own()) {
      for (const Face& face : mesh_[element].faces) {
        if (face.twin < 0 || of_[face.neighbour()] == of_[element]) continue;
        all.push_back({of_[element], of_[face.neighbour()],
                       std::max(steps_of(element), steps_of(face.neighbour()))});
      }
    }
    const auto ends = [](const Edge& edge) { return std::pair(edge.from, edge.to); };
    std::ranges::sort(all, {}, ends);
    std::vector<Edge> merged;
    for (const Edge& edge : all) {
      if (merged.empty() || ends(merged.back()) != ends(edge)) {
        merged.push_back({edge.from, edge.to, 0});
      }
      merged.back().work += edge.work;
    }
    return merged;
  }

 private:
  Index steps_of(int element) const { return clusters_.ticks() >> clusters_.of[element]; }
  int constraint_of(int element) const { return constraints_[clusters_.of[element]]; }

  void grow(int seed, Index size) {
    const int block = of_[seed] = static_cast<int>(weights_.size());
    Weight& weight = weights_.emplace_back(Weight{constraint_of(seed), 0});
    std::vector members{seed};
    for (std::size_t n = 0; n < members.size(); ++n) {
      weight.work += steps_of(members[n]);
      for (const Face& face : mesh_[members[n]].faces) {
        const int next = face.neighbour();
        if (face.twin < 0 || !mesh_.is_own(next) || of_[next] >= 0 ||
            constraint_of(next) != weight.constraint || std::ssize(members) == size) {
          continue;
        }
        of_[next] = block;
        members.push_back(next);
      }
    }
  }

  const Mesh& mesh_;
  const Clusters& clusters_;
  std::vector<int> constraints_;
  std::vector<int> of_;
  std::vector<Weight> weights_;
};

std::vector<int> cut_with_metis(const std::vector<Blocks::Weight>& blocks,
                                const std::vector<Blocks::Edge>& edges, idx_t kinds, idx_t parts,
                                double all_work) {
  // METIS may sum in 32 bits.
  const auto cost = [scale = std::min(1.0, 2e8 / all_work)](Index work) {
    return static_cast<idx_t>(std::ceil(scale * static_cast<double>(work)));
  };
  std::vector<idx_t> weights(blocks.size() * kinds);
  for (std::size_t n = 0; n < blocks.size(); ++n) {
    weights[n * kinds + blocks[n].constraint] = cost(blocks[n].work);
  }
  std::vector<idx_t> starts(blocks.size() + 1);
  std::vector<idx_t> neighbours;
  std::vector<idx_t> traffic;
  for (const auto& [from, to, work] : edges) {
    ++starts[from + 1];
    neighbours.push_back(to);
    traffic.push_back(cost(work));
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  auto size = static_cast<idx_t>(blocks.size());
  idx_t cut = 0;
  std::vector<idx_t> ranks(size);
  const int status =
      METIS_PartGraphKway(&size, &kinds, starts.data(), neighbours.data(), weights.data(), nullptr,
                          traffic.data(), &parts, nullptr, nullptr, nullptr, &cut, ranks.data());
  if (status != METIS_OK) {
    fail("METIS could not cut the mesh into {} parts; its status is {}", parts, status);
  }
  return {ranks.begin(), ranks.end()};
}

/// Blocks leave rough borders. In each round, some elements on them join the rank of a random
/// neighbour, unless that would cut more faces.
void smooth_borders(const Mesh& mesh, Index rounds, std::vector<int>& ranks) {
  std::minstd_rand random(1 + mpi::rank());
  for (Index round = 0; round < rounds; ++round) {
    mesh.update_ghosts(ranks);
    for (const int element : mesh.own()) {
      const std::array<Face, 4>& faces = mesh[element].faces;
      const auto rank_beyond = [&](const Face& face) {
        return face.twin < 0 ? -1 : ranks[face.neighbour()];
      };
      const int other = rank_beyond(faces[random() % 4]);
      if (other < 0 || other == ranks[element]) continue;
      if (std::ranges::count(faces, other, rank_beyond) >=
          std::ranges::count(faces, ranks[element], rank_beyond)) {
        ranks[element] = other;
      }
    }
  }
}

}  // namespace

std::vector<Element> spread_in_space(std::vector<Element> elements, const Domain& box) {
  if (mpi::size() == 1) return elements;
  const auto key_of = [&](const Element& element) {
    return morton_key(element.geometry().centre(), box);
  };
  std::vector<Bits> keys(elements.size());
  std::ranges::transform(elements, keys.begin(), key_of);
  std::ranges::sort(keys);
  // The runs end at quantiles of a sample. Each rank starts it elsewhere, as their keys are alike.
  const auto stride =
      divide_up<Index>(mpi::reduced<Index>(std::ssize(keys), MPI_SUM), Index{256} * mpi::size());
  std::vector<Bits> sample;
  for (Index n = stride * mpi::rank() / mpi::size(); n < std::ssize(keys); n += stride) {
    sample.push_back(keys[n]);
  }
  sample = mpi::all_gather(sample);
  std::ranges::sort(sample);
  return mpi::deliver(std::move(elements), [&](const Element& element) {
    const Index below = std::ranges::lower_bound(sample, key_of(element)) - sample.begin();
    return below * mpi::size() / (std::ssize(sample) + 1);
  });
}

std::vector<int> partition(const Mesh& mesh, const Clusters& clusters) {
  std::vector<int> ranks(mesh.size());
  const auto parts =
      static_cast<int>(std::min<Index>(mpi::size(), mesh.total() / fewest_for_a_part));
  if (parts < 2) return ranks;
  const auto block_size = divide_up<Index>(mesh.total(), std::max(1 << 17, 256 * mpi::size()));
  const Blocks blocks(mesh, clusters, block_size);
  const std::vector<Blocks::Weight> weights = mpi::gather(blocks.weights());
  const std::vector<Blocks::Edge> edges = mpi::gather(blocks.edges());
  std::vector<int> of_blocks;
  mpi::on_root([&] {
    of_blocks = cut_with_metis(weights, edges, blocks.kinds(), parts, clusters.updates());
  });
  of_blocks = mpi::all_gather(of_blocks);
  for (const int element : mesh.own()) ranks[element] = of_blocks[blocks.of(element)];
  smooth_borders(mesh, std::min<Index>(8 * (block_size - 1), 100), ranks);
  return ranks;
}

}  // namespace hugoniot::tetrahedra
