// Which sides of which patches a rank reads from other ranks, and they from it.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "mesh/forest/neighbourhood.hpp"
#include "mesh/forest/stencil.hpp"

namespace hugoniot {

/// The outer layers on one side of a patch, which one rank owns and another needs.
struct Read {
  /// The other rank.
  int rank;
  int patch;
  int side;
  int layers_per_ghost_layer;
  int fewest_layers;

  int layers(int ghost_width) const {
    return std::max(layers_per_ghost_layer * ghost_width, fewest_layers);
  }
};

/// Each list is sorted by rank, curve order and side, so both ends of a message agree on its
/// contents without a handshake.
struct Reads {
  std::vector<Read> by_others;
  std::vector<Read> from_others;
};

Reads find_reads(const Neighbourhood& leaves, const Domain& domain, const Stencil& stencil);

/// Returns what `readers` read of the leaves that satisfy `is_source`, as if each were one rank.
std::vector<Read> find_reads(const Neighbourhood& leaves, const Domain& domain,
                             const Stencil& stencil, std::span<const int> readers,
                             const std::function<bool(int)>& is_source);

/// Calls `visit(direction, sides)` for each diagonal direction that is read. `sides` are the sides
/// that it crosses, in the order of their axes.
void for_diagonals(int dim, Around around, const auto& visit) {
  if (around == Around::sides) return;
  for (int direction = 0; direction < directions; ++direction) {
    std::array<int, 3> sides{};
    int count = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int step = step_along(direction, axis);
      if (step != 0) sides[count++] = side_of(axis, step > 0);
    }
    const bool is_read = count == 2 || (count == 3 && around == Around::box);
    if (is_read && sides[count - 1] < 2 * dim) visit(direction, std::span(sides).first(count));
  }
}

/// The patch beside a coarse patch, which the prolongation reads for a slope. See `Jump::Flank`.
struct FlankPlace {
  /// The leaf's number, or `none` at the domain's boundary.
  int leaf;
  /// The side of the coarse patch beyond which the flank lies.
  int side;
};

/// Finds the flank along a tangential `axis`, for a fine leaf with a coarser leaf beyond `side`.
FlankPlace flank_of(const Neighbourhood& leaves, int fine, int side, int axis);

}  // namespace hugoniot
