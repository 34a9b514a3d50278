#pragma once

#include <memory>
#include <vector>

#include "mesh/forest/tables.hpp"

namespace hugoniot {

/// What a rank's part of a mesh takes. Doubles, since it may be yet to be refused.
struct MeshSize {
  double patches = 0;
  /// The patch-sized blocks of a pool.
  double blocks = 0;
  double table_bytes = 0;
  /// Sent and received in one exchange.
  double message_bytes = 0;
};

Grid grid_of(const Domain& domain);

/// Of the coarsest mesh on one rank, known before it is built.
MeshSize uniform_mesh_size(const Domain& domain, int ghost_width);

/// A rank's patches, and where their cells and ghost cells lie in a pool. It never changes; a
/// regrid makes another.
class Mesh {
 public:
  /// Collective.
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
  /// Of a patch's whole state.
  Index record_bytes() const { return Index{domain_.patch_cells()} * stencil_.format.bytes(); }
  /// As a checkpoint has it.
  Index unpacked_record_bytes() const {
    return Index{domain_.patch_cells()} * stencil_.format.unpacked().bytes();
  }

  /// What a messenger may keep. One large migration must not hold its memory for the rest of the
  /// run.
  std::size_t lasting_message_bytes() const;

  /// The patches of the lower ranks, and of all.
  Index patches_before() const { return patches_before_; }
  Index all_patches() const { return all_patches_; }
  Index all_cells() const { return all_patches_ * domain_.patch_cells(); }
  /// The cells that users count.
  Index all_elements() const { return all_patches_ * domain_.patch_elements(); }
  /// Of all ranks, from level 0 to the highest that there may be. Collective.
  std::vector<Index> patches_by_level() const;

  /// Of the cell with those coordinates within its patch.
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
