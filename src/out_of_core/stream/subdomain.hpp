#pragma once

#include "mesh/forest/mesh.hpp"
#include "out_of_core/stream/patch_box.hpp"

namespace hugoniot::stream {

/// The box that holds a rank's patches and a halo around them.
struct Bounds {
  /// Returns the smallest box that holds the rank's own patches.
  static PatchBox of_own(const Mesh& mesh);

  Bounds(const Domain& domain, const PatchBox& of_own, int halo, bool is_tiled);

  PatchBox own;
  PatchBox all;
  /// Whether the box spans a whole period of each axis and wraps. Other periodic axes are unrolled.
  std::array<bool, 3> wraps{};
};

/// Returns, for each patch of the box, whether it is within the halo of one of the rank's patches.
std::vector<char> near_own(const Mesh& mesh, const Bounds& bounds, int halo);

/// The patches that a rank streams: its own, and all within a halo of them. A store has one block
/// for each, plane by plane and row by row, so that a slab is a few long runs. Periodic images
/// share their patch's block.
class Subdomain {
 public:
  /// The blocks that go to one rank, and those that come from another.
  struct HaloExchange {
    int receiver;
    int sender;
    std::vector<int> sent;
    std::vector<int> received;
  };

  /// Numbers the blocks, and finds the halo exchanges with the other ranks. Collective.
  Subdomain(const Mesh& mesh, const Bounds& bounds, int halo);

  /// An upper bound on the memory of a subdomain, for each patch in its box.
  static constexpr double bytes_per_patch = 32;

  const Bounds& bounds() const { return bounds_; }
  Index blocks() const { return std::ssize(keys_); }
  const std::vector<HaloExchange>& halo_exchanges() const { return halo_exchanges_; }

  /// Returns the block of a patch in the box, or `none` if it is too far from the rank's own.
  int block_at(const Spot& at) const { return blocks_[bounds_.all.index_of(at)]; }
  std::span<const int> blocks_of_patches() const { return blocks_of_patches_; }
  /// Returns the block of any patch of the domain, or `none` if it has no block here.
  int find_block(const Spot& at) const;
  /// Returns the mesh's number of the patch in a block, or `none` for another rank's patch.
  int patch_in(int block) const { return patches_[block]; }

  /// Returns the number of periods by which the patch lies outside the domain along the axis.
  int laps(const Spot& at, int axis) const {
    return (at[axis] - (at[axis] < 0 ? counts_[axis] - 1 : 0)) / counts_[axis];
  }
  /// Whether the patch is one of the rank's own, and not a periodic image.
  bool is_own(const Spot& at) const;

 private:
  Index key_of(const Spot& at) const;
  int block_of_key(Index key) const;
  void find_halo_exchanges();

  Bounds bounds_;
  Spot counts_;
  /// The index in the domain of each block's patch, in ascending order.
  std::vector<Index> keys_;
  std::vector<int> blocks_;
  std::vector<int> blocks_of_patches_;
  std::vector<int> patches_;
  std::vector<HaloExchange> halo_exchanges_;
};

}  // namespace hugoniot::stream
