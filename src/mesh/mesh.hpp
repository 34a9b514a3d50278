#pragma once

#include <memory>
#include <vector>

#include "case/case.hpp"
#include "kernels/arguments.hpp"
#include "mesh/forest.hpp"

namespace hugoniot {

/// The sizes of a mesh, known before it is built. Doubles, since they may be yet to be refused.
struct MeshSize {
  double patches = 0;
  double slabs = 0;
  /// The patch-sized blocks of a pool.
  double blocks = 0;
};

MeshSize mesh_size(const Domain& domain, int ghost_width);

/// The patches of a domain, and where their cells and ghost cells lie in a pool.
///
/// A pool is a row of blocks, each shaped like a patch: first the patches, in the forest's order,
/// and then blocks whose layers are ghost slabs. A slab thus has a patch's strides, and a kernel
/// reads both with the same code.
class Mesh {
 public:
  Mesh(const Domain& domain, int unknowns, int ghost_width);

  const Domain& domain() const { return domain_; }
  const Grid& grid() const { return grid_; }
  const std::vector<Patch>& patches() const { return patches_; }
  const std::vector<BoundarySlab>& slabs() const { return slabs_; }
  SlabShape slab_shape() const { return {domain_.dim, domain_.patch, ghost_width_}; }

  Index cell_count() const { return std::ssize(patches_) * domain_.patch_cells(); }
  /// Of a pool, ghost slabs included.
  Index pool_cells() const { return blocks_ * domain_.patch_cells(); }

  struct Cell {
    /// Of its first unknown, in a pool.
    Index position;
    Position centre;
    int level;
  };

  /// Numbered patch by patch.
  Cell cell(Index number) const;
  Index position(Index number) const {
    return patches_[number / domain_.patch_cells()].start + number % domain_.patch_cells();
  }
  /// Numbered slab by slab.
  Cell ghost(Index number) const;

  /// The position in a pool of the cell with these coordinates in the domain.
  Index position_of(const CellCoordinates& cell) const;
  /// Likewise of the cell around a point. A point on a face belongs to the upper cell.
  Index position_at(const Position& point) const;

 private:
  void build_table(const std::vector<Leaf>& leaves);
  void place_slabs(const std::vector<Leaf>& leaves, int axis);
  Index stride(int axis) const;
  Index block_start(Index block) const { return block * unknowns_ * domain_.patch_cells(); }
  Index offset(const Coordinates& at) const {
    return at[0] + stride(1) * at[1] + stride(2) * at[2];
  }
  Cell cell_of(const Patch& patch, Index start, const Coordinates& at) const;

  Domain domain_;
  int unknowns_;
  int ghost_width_;
  Grid grid_{};
  std::unique_ptr<Forest> forest_;
  std::vector<Patch> patches_;
  std::vector<BoundarySlab> slabs_;
  Index blocks_ = 0;
  /// The patches' numbers, sorted by their first cells.
  std::vector<int> by_place_;
};

}  // namespace hugoniot
