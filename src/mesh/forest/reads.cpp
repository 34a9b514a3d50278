#include "mesh/forest/reads.hpp"

#include <tuple>

#include "mesh/forest/surroundings.hpp"

namespace hugoniot {
namespace {

/// Calls `read(patch, side, layers_per_ghost_layer, fewest_layers)` for each source of the ghost
/// cells beyond a leaf's side.
void for_sources(const Neighbourhood& leaves, int dim, int reader, int side, const auto& read) {
  const int level = leaves.leaf(reader).level;
  for (const int source : leaves.across(reader, side)) {
    const int finer_by = leaves.leaf(source).level - level;
    if (finer_by >= 0) {
      read(source, opposite(side), 1 + finer_by, 0);
      continue;
    }
    // A coarse cell's slope needs the cell behind it, and those beside it.
    read(source, opposite(side), 1, 2);
    for (int axis = 0; axis < dim; ++axis) {
      if (axis == side / 2) continue;
      const FlankPlace flank = flank_of(leaves, reader, side, axis);
      if (flank.leaf == none) continue;
      read(flank.leaf, opposite(flank.side), 0, leaves.leaf(flank.leaf).level == level ? 2 : 1);
    }
  }
}

/// Calls `read` for the sources of all of a leaf's sides and diagonals.
void for_all_sources(const Neighbourhood& leaves, const Domain& domain, const Stencil& stencil,
                     int reader, const auto& read) {
  if (stencil.padding > 0) {
    for (const PaddingSource& source : padding_sources(leaves, domain.dim, reader)) {
      read(source.leaf, source.side, 0, source.layers(stencil.padding));
      if (source.is_restricted) read(source.leaf, whole_side, 0, domain.patch);
    }
    return;
  }
  const int dim = domain.dim;
  const Around around = stencil.around;
  for (int side = 0; side < 2 * dim; ++side) for_sources(leaves, dim, reader, side, read);
  for_diagonals(dim, around, [&](int direction, std::span<const int> sides) {
    for (const int source : leaves.touching(reader, direction)) {
      if (leaves.leaf(source).level == leaves.leaf(reader).level) {
        read(source, opposite(sides[0]), around == Around::box ? 1 : 0, stencil.gradient_depth);
      }
    }
  });
}

/// Sorts the reads, and merges those with the same rank, patch and side.
void sort_and_merge(std::vector<Read>& reads) {
  const auto key = [](const Read& read) { return std::tuple(read.rank, read.patch, read.side); };
  std::ranges::sort(reads, {}, key);
  std::vector<Read> merged;
  for (const Read& read : reads) {
    if (merged.empty() || key(merged.back()) != key(read)) merged.push_back(read);
    Read& all = merged.back();
    all.layers_per_ghost_layer = std::max(all.layers_per_ghost_layer, read.layers_per_ghost_layer);
    all.fewest_layers = std::max(all.fewest_layers, read.fewest_layers);
  }
  reads = std::move(merged);
}

}  // namespace

FlankPlace flank_of(const Neighbourhood& leaves, int fine, int side, int axis) {
  const int end = side_of(axis, leaves.leaf(fine).position[axis] % 2 != 0);
  const auto found = leaves.touching(fine, no_direction + turn_towards(side) + turn_towards(end));
  return {found.count == 0 ? none : *found.begin(), end};
}

Reads find_reads(const Neighbourhood& leaves, const Domain& domain, const Stencil& stencil) {
  Reads reads;
  if (leaves.size() == leaves.own_count()) return reads;
  for (int reader = 0; reader < leaves.size(); ++reader) {
    const auto note = [&](int patch, int side, int per_ghost_layer, int fewest) {
      if (leaves.is_own(patch) == leaves.is_own(reader)) return;
      const int ghost = leaves.is_own(patch) ? reader : patch;
      (ghost == reader ? reads.by_others : reads.from_others)
          .push_back({leaves.rank_of_ghost(ghost), patch, side, per_ghost_layer, fewest});
    };
    for_all_sources(leaves, domain, stencil, reader, note);
  }
  sort_and_merge(reads.by_others);
  sort_and_merge(reads.from_others);
  return reads;
}

std::vector<Read> find_reads(const Neighbourhood& leaves, const Domain& domain,
                             const Stencil& stencil, std::span<const int> readers,
                             const std::function<bool(int)>& is_source) {
  std::vector<Read> reads;
  const auto note = [&](int patch, int side, int per_ghost_layer, int fewest) {
    if (is_source(patch)) reads.push_back({0, patch, side, per_ghost_layer, fewest});
  };
  for (const int reader : readers) for_all_sources(leaves, domain, stencil, reader, note);
  sort_and_merge(reads);
  return reads;
}

}  // namespace hugoniot
