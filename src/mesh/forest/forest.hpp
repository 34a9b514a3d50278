// The one wrapper around p4est, which hides 2D from 3D. A leaf of the forest is a patch.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "case/case.hpp"
#include "kernels/core/launch.hpp"

namespace hugoniot {

struct Leaf {
  /// The refinement level, which is 0 on the coarsest mesh.
  int level = 0;
  /// The coordinates in a uniform grid of patches of that level.
  std::array<int, 3> position{};

  bool operator==(const Leaf&) const = default;
};

/// Another rank's leaf that touches one of this rank's, if only at a corner.
struct GhostLeaf {
  Leaf leaf;
  int rank = 0;
};

/// A forest of quadtrees or octrees. The trees are the largest powers of two that tile the domain;
/// 1D uses a row of 2D trees. Leaves follow the space-filling curve, and each rank has a contiguous
/// range. Every function that makes or changes a forest is collective.
class Forest {
 public:
  static std::unique_ptr<Forest> uniform(const Domain& domain);
  /// Builds a forest from its leaves, of which each rank may pass any contiguous range in order.
  static std::unique_ptr<Forest> of_leaves(const Domain& domain, const std::vector<Leaf>& leaves);

  /// Returns the number of levels from a tree's root down to the coarsest mesh.
  static int depth_of_trees(const Domain& domain);
  static std::array<int, 3> trees_along_axes(const Domain& domain);

  virtual ~Forest() = default;

  /// Returns this rank's leaves.
  virtual std::vector<Leaf> leaves() const = 0;
  /// Returns the global number of each rank's first leaf, followed by the total count.
  virtual std::vector<Index> partition() const = 0;

  /// Returns a copy that is refined where a leaf wants it, and coarsened where all siblings want
  /// it. No leaf changes its rank.
  virtual std::unique_ptr<Forest> adapted(const std::vector<int>& wanted_levels) const = 0;

  /// Spreads the leaves over the ranks, so that their weights are even. `weights` has one for each
  /// level, or is empty if all are alike. Siblings that may be coarsened stay together, so that the
  /// next mesh does not depend on the partition.
  virtual void repartition(const std::vector<int>& weights) = 0;

  /// Returns the ghost leaves in the order of the curve. Collective.
  virtual std::vector<GhostLeaf> find_ghosts() = 0;
  /// Takes a value for each own leaf, and returns those of the leaves of `find_ghosts`. Collective.
  virtual std::vector<Bits> values_of_ghosts(std::vector<Bits> values) const = 0;
};

}  // namespace hugoniot
