// What the water has done in each patch that the mesh has ever had.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "case/case.hpp"
#include "kernels/sampling/hazard.hpp"

namespace hugoniot {

/// A patch's level, and its x and y among the patches of that level.
using PatchKey = std::array<int, 3>;

struct HazardPatch {
  /// The columns are those of `hazard::Maximum`, with the bed in place of the last.
  static constexpr int bed = hazard::first_depth;
  static constexpr int columns = bed + 1;

  /// The time of the bed; see `Parameters::field_time`.
  double time = 0;
  /// The values of the cells, column by column.
  std::vector<float> values;

  std::size_t cells() const { return values.size() / columns; }
  float& at(int column, std::size_t cell) { return values[column * cells() + cell]; }
  float at(int column, std::size_t cell) const { return values[column * cells() + cell]; }
  bool was_wet(std::size_t cell) const { return at(hazard::depth, cell) > 0; }
};

using HazardPatches = std::map<PatchKey, HazardPatch>;

/// Adds another span of a patch's life. The result does not depend on the order of the spans.
void add_patch(HazardPatches& all, const PatchKey& key, HazardPatch patch);

struct FinestPatch {
  HazardPatch patch;
  /// For each cell, the initial surface if it was wet at first, and else NaN.
  std::vector<float> initial_surface;

  bool is_land(std::size_t cell) const { return std::isnan(initial_surface[cell]); }
};

using FinestPatches = std::map<PatchKey, FinestPatch>;

/// Returns the finest patch of each place, with what happened there while the mesh was coarser.
FinestPatches finest_patches(const Case& spec, HazardPatches all);

}  // namespace hugoniot
