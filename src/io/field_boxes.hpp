#pragma once

#include <vector>

#include "mesh/mesh.hpp"

namespace hugoniot {

/// A box of the field file, with as many cells as a patch.
struct FieldBox {
  int level;
  Coordinates first_cell;
  /// The patch that it is, or is a part of.
  const Patch* patch;

  /// In a pool, of the cell that one of the box's is or lies in.
  Index position(int cell, int edge) const;
};

/// This rank's boxes for each level. Collective.
///
/// VTK 9.7 reads an unset refinement ratio, and may crash, if the finest level of a file has no
/// box. So where the mesh is not that fine, one patch is cut into smaller boxes that repeat its
/// values.
std::vector<std::vector<FieldBox>> field_boxes(const Mesh& mesh);

}  // namespace hugoniot
