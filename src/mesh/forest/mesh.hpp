#pragma once

#include <memory>
#include <vector>

#include "mesh/forest/tables.hpp"

namespace hugoniot {

/// The size of a rank's part of a mesh, in doubles since it may be too large to build.
struct MeshSize {
  double patches = 0;
  /// The patch-sized blocks of a pool.
  double blocks = 0;
  double table_bytes = 0;
  /// The bytes sent and received in one exchange.
  double message_bytes = 0;
};

Grid grid_of(const Domain& domain);

/// Returns the size of the coarsest mesh on a single rank, without building it.
MeshSize uniform_mesh_size(const Domain& domain, int ghost_width);

/// A rank's patches, and where their cells and ghost cells lie in a pool. A mesh is immutable, and
/// a regrid makes a new one.
class Mesh {
 public:
  /// Finds the ghost leaves and builds the tables. Collective.
  Mesh(const Domain& domain, const Stencil& stencil, std::unique_ptr<Forest> forest);

  const Domain& domain() const { return domain_; }
  const Stencil& stencil() const { return stencil_; }
  const Grid& grid() const { return grid_; }
  const Forest& forest() const { return *forest_; }
  const Neighbourhood& leaves() const { return leaves_; }
  const Tables& tables() const { return tables_; }
  const std::vector<Patch>& patches() const { return tables_.patches; }
  const std::vector<BoundarySlab>& slabs() const { return tables_.slabs; }
  SlabShape slab_shape() const { return {domain_.dim, domain_.patch, stencil_.ghost_width}; }
  MeshSize size() const;

  Index cell_count() const { return std::ssize(patches()) * domain_.patch_cells(); }
  PoolSize pool_size() const { return tables_.pool_size(); }
  /// Returns the bytes of a record, which is one patch's whole state.
  Index record_bytes() const { return Index{domain_.patch_cells()} * stencil_.format.bytes(); }
  /// Returns the bytes of a record without packing, as a checkpoint stores it.
  Index unpacked_record_bytes() const {
    return Index{domain_.patch_cells()} * stencil_.format.unpacked().bytes();
  }

  /// Returns the bytes of one flux register for all of the rank's coarse sides of level jumps.
  Index register_bytes() const {
    return (tables_.own_coarse_jumps >> (domain_.dim - 1)) * domain_.face_cells() *
           stencil_.format.bytes_of(stencil_.format.unknowns);
  }
  /// Returns the bytes of all flux registers. Two fine steps fill them in a coarse step.
  Index all_register_bytes() const { return 2 * stencil_.flux_registers * register_bytes(); }

  /// Returns the buffer size that a messenger may keep, so that one large migration does not hold
  /// its memory for the rest of the run.
  std::size_t lasting_message_bytes() const;

  /// The number of patches on the lower ranks, and on all ranks.
  Index patches_before() const { return patches_before_; }
  Index all_patches() const { return all_patches_; }
  Index all_cells() const { return all_patches_ * domain_.patch_cells(); }
  /// Returns the number of cells as users count them, in which an element of several nodes is one.
  Index all_elements() const { return all_patches_ * domain_.patch_elements(); }
  /// Returns the global number of patches on each level, up to the highest allowed. Collective.
  std::vector<Index> patches_by_level() const;

  /// Returns the offset of the cell with those coordinates within its patch.
  int offset(const Coordinates& at) const {
    return at[0] + domain_.patch * (at[1] + domain_.patch * at[2]);
  }

 private:
  Domain domain_;
  Stencil stencil_;
  Grid grid_;
  std::unique_ptr<Forest> forest_;
  Neighbourhood leaves_;
  Tables tables_;
  Index patches_before_ = 0;
  Index all_patches_ = 0;
};

}  // namespace hugoniot
