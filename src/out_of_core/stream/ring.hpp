#pragma once

#include "out_of_core/stream/itinerary.hpp"
#include "stepping/part.hpp"

namespace hugoniot::stream {

/// The layout of slabs in the device's pools: a ring buffer of layers of patches, each stored row
/// by row. The boundary's ghost slabs follow, one for every block that may need one.
class Ring {
 public:
  /// `size` is the number of patches along each axis.
  Ring(const Case& spec, const Spot& size);

  int layers() const { return size_[streamed_axis]; }
  Index layer_blocks() const { return Index{size_[0]} * size_[1]; }
  Index patch_blocks() const { return layer_blocks() * layers(); }
  PoolSize pool_size() const { return {patch_blocks(), first_slab_block_[3] - patch_blocks()}; }
  Index ghost_slabs() const { return ghost_slabs_; }

  int layer_of(const Slab& slab, int at) const { return spot_in_ring(slab, {0, 0, at})[2]; }
  Index block_of(const Slab& slab, const Spot& at) const {
    return PatchBox{{}, size_}.index_of(spot_in_ring(slab, at));
  }

  /// Appends the row of a patch, and its slabs at the boundary.
  void add_row(const Subdomain& subdomain, const Slab& slab, const Spot& at, Tables& tables) const;
  /// Writes the diagonals of a layer's live patches.
  void list_diagonals(const Bounds& bounds, const Slab& slab, int layer, Diagonals* to) const;

 private:
  Diagonals diagonals(const Bounds& bounds, const Slab& slab, const Spot& at) const;
  Address start_of(const Slab& slab, const Spot& at) const {
    return {static_cast<int>(block_of(slab, at)), 0};
  }
  Spot spot_in_ring(const Slab& slab, const Spot& at) const;
  int axis_of(int side) const { return side / 2 + 3 - domain_.dim; }
  bool ends_at(const Spot& at, int side) const;
  Spot next_to(const Bounds& bounds, const Slab& slab, Spot at, int side) const;
  Address beyond(const Bounds& bounds, const Slab& slab, const Spot& at, int side,
                 bool for_gradients) const;

  const Domain& domain_;
  Spot size_;
  Around around_;
  int ghost_width_;
  /// The layers of a ghost slab, including one more if gradients need it.
  int slab_layers_;
  std::array<int, 3> strides_;
  /// The first block of each axis's ghost slabs, followed by the end of the pool.
  std::array<Index, 4> first_slab_block_{};
  Index ghost_slabs_ = 0;
};

}  // namespace hugoniot::stream
