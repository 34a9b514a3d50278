// Divides an adaptive mesh among maps of equal cells.
#pragma once

#include "io/hazard_patches.hpp"

namespace hugoniot {

/// A rectangle of the cells of one level.
struct MapSheet {
  int level = 0;
  std::array<int, 2> first{};
  std::array<int, 2> cells{};

  /// `edge` is the number of cells along a patch.
  bool overlaps(const PatchKey& patch, int edge) const;
};

/// Returns a sheet of the whole domain, as fine as a map's size allows, and then sheets for the
/// patches that are finer still. Every patch lies on a sheet of its own level or a finer one.
std::vector<MapSheet> plan_sheets(const Domain& domain, const std::vector<PatchKey>& patches);

}  // namespace hugoniot
