// Finds the leaves from which a patch is padded; see `kernels/padding`.
#pragma once

#include <functional>
#include <span>

#include "kernels/padding/arguments.hpp"
#include "mesh/forest/neighbourhood.hpp"

namespace hugoniot {

/// The side from which all layers of a leaf are read, if its restricted copy is needed.
inline constexpr int whole_side = 0;

struct PaddingSource {
  int direction;
  int leaf;
  /// Its level less that of the padded patch.
  int finer_by;
  /// A side of the leaf that faces the padded patch.
  int side;
  bool is_restricted;

  /// Returns how many layers are read at that side.
  int layers(int padding) const {
    return finer_by < 0 ? divide_up(padding, 2) + padding - 1 : finer_by == 0 ? padding : 1;
  }
};

/// Returns the known leaves that touch a leaf. Two ranks agree on a source that either owns.
std::vector<PaddingSource> padding_sources(const Neighbourhood& leaves, int dim, int reader);

struct Tables;

/// Adds the members' surroundings to the tables, and the restricted copies that they need.
/// `start_of(leaf, side)` addresses a leaf's layers at that side.
void add_surroundings(const Domain& domain, const Neighbourhood& leaves,
                      std::span<const int> members,
                      const std::function<Address(int, int)>& start_of, Tables& tables);

}  // namespace hugoniot
