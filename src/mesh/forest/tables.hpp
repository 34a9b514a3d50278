// Lays a rank's patches and their ghost slabs out in a pool.
//
// A pool is a row of blocks, each shaped like a patch: first the patches, in the forest's order,
// and then blocks whose layers are slabs. A slab thus has a patch's strides, and a kernel reads
// both with the same code.
#pragma once

#include <optional>

#include "base/route.hpp"
#include "kernels/padding/arguments.hpp"
#include "mesh/forest/reads.hpp"

namespace hugoniot {

/// The layers that ranks exchange to fill ghost cells of a given width.
struct Halo {
  /// The messages, whose unit is one layer.
  Route route;
  std::vector<Layer> sent;
  std::vector<Layer> received;

  /// Returns the part that carries the layers of one level's patches.
  Halo of_level(int level) const;
};

/// The blocks of a pool: first those of patches, and then those whose layers are slabs.
struct PoolSize {
  Index patches = 0;
  Index slabs = 0;

  Index blocks() const { return patches + slabs; }
  bool operator==(const PoolSize&) const = default;
};

struct Tables {
  std::vector<Patch> patches;
  /// If the levels may step apart: the rows sorted by level, and where each level's rows begin.
  std::vector<Patch> by_level;
  std::vector<int> level_starts;
  std::vector<BoundarySlab> slabs;
  /// The diagonal neighbours of each patch, if the stencil needs them.
  std::vector<Diagonals> diagonals;
  std::vector<BoundaryStrip> strips;
  /// With padding: what lies around each patch, and the restricted copies, sorted by level.
  std::vector<Surroundings> surroundings;
  std::vector<Restriction> restrictions;
  /// The level jumps, starting with those whose coarse patch is this rank's.
  std::vector<Jump> jumps;
  Index own_coarse_jumps = 0;
  /// The halo for each ghost width, from 1 on.
  std::vector<Halo> halos;
  /// For each patch, whether messages or refluxing wait for it.
  std::vector<bool> in_skeleton;
  Index blocks = 0;
  /// For each side of each leaf that is read but has no row: the `start` through which its copied
  /// layers are addressed.
  std::vector<std::array<Address, 6>> copies;

  PoolSize pool_size() const { return {std::ssize(patches), blocks - std::ssize(patches)}; }
  /// Returns the device memory that the tables need.
  std::size_t bytes() const;
};

/// Returns the offset that maps a cell just beyond the side to the opposite end of a patch.
inline int wrap(const Domain& domain, int side) {
  const int stride = side < 2 ? 1 : side < 4 ? domain.patch : domain.patch * domain.patch;
  return -stride * domain.patch * outwards(side);
}

/// Builds a patch's diagonals. `beyond(towards, side)` returns the side's `beyond` address for the
/// next patch in the direction `towards`, or nothing if the tables lack it. `ends` has a bit for
/// each side at the boundary.
Diagonals diagonals_of(const Domain& domain, Around around, Address start, unsigned ends,
                       const auto& beyond) {
  Diagonals found{{}, 0, ends};
  std::ranges::fill(found.beyond, start);
  for (int side = 0; side < 2 * domain.dim; ++side) {
    found.beyond[Diagonals::number(side)] = beyond(no_direction, side).value_or(start);
  }
  for_diagonals(domain.dim, around, [&](int direction, std::span<const int> sides) {
    const auto is_end = [ends](int side) { return (ends >> side & 1U) != 0; };
    const auto count = std::ranges::count_if(sides, is_end);
    const int last = count == 0 ? sides[0] : *std::ranges::find_if(sides, is_end);
    const std::optional<Address> there =
        count < 2 ? beyond(direction - turn_towards(last), last) : std::nullopt;
    found.beyond[direction] = there ? *there - wrap(domain, last) : start;
    for (const int side : sides) found.beyond[direction].cell += wrap(domain, side);
    if (there) found.present |= 1U << direction;
  });
  return found;
}

Tables lay_out(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves);

/// Lays out some of a rank's patches in a pool of their own, as if the others were another rank's.
/// All the layers that they receive then come from the rank's whole pool.
class PartLayouts {
 public:
  PartLayouts(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves,
              const Tables& whole);

  /// Returns the tables for those patches, which must be in ascending order.
  Tables lay_out(std::span<const int> members);

  /// For each width from 1 on, returns the layers that others read of the first `count` patches.
  std::vector<std::vector<Layer>> rim_of_first(int count) const;

 private:
  std::vector<Layer> in_whole(const std::vector<Read>& reads, int width) const;

  const Domain& domain_;
  const Stencil& stencil_;
  const Neighbourhood& leaves_;
  const Tables& whole_;
  /// Scratch space for `lay_out`, which holds `none` for every leaf between calls.
  std::vector<int> links_;
};

}  // namespace hugoniot
