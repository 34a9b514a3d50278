// Which sides of which patches a rank reads from other ranks, and they from it.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "mesh/neighbourhood.hpp"

namespace hugoniot {

/// Some outer layers of a patch, that one rank has and another needs.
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

/// Each list is in the order of the ranks, the curve and the sides, so both ends of a message agree
/// on its contents without a word.
struct Reads {
  std::vector<Read> by_others;
  std::vector<Read> from_others;
};

Reads find_reads(const Neighbourhood& leaves, int dim, bool with_diagonals);

/// What these leaves read of those for which `is_source` holds, as if one rank had all of either.
std::vector<Read> find_reads(const Neighbourhood& leaves, int dim, bool with_diagonals,
                             std::span<const int> readers,
                             const std::function<bool(int)>& is_source);

/// Of different axes; the first has the lower.
void for_pairs_of_sides(int dim, const auto& visit) {
  for (int side = 0; side < 2 * dim; ++side) {
    for (int other = side / 2 * 2 + 2; other < 2 * dim; ++other) visit(side, other);
  }
}

/// See `Jump::Flank`.
struct FlankPlace {
  /// `none` at the domain's boundary.
  int leaf;
  /// Of the coarse patch; the flank lies beyond it.
  int side;
};

/// For a fine leaf with a coarser one beyond its side, and another axis than the side's.
FlankPlace flank_of(const Neighbourhood& leaves, int fine, int side, int axis);

}  // namespace hugoniot
