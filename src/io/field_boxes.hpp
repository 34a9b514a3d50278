#pragma once

#include <vector>

#include "schemes/snapshot.hpp"

namespace hugoniot {

/// A box of the field file, with as many cells as a patch.
struct FieldBox {
  int level;
  Coordinates first_cell;
  /// The patch that it is, or is a part of.
  const Patch* patch;

  /// The centre of one of its cells, in the patch's cell that it is or lies in.
  SamplePoint centre(int cell, int edge) const;
};

/// This rank's boxes for each level. Collective.
///
/// VTK 9.7 reads an unset refinement ratio, and may crash, if the finest level of a file has no
/// box. So where the mesh is not that fine, one patch is cut into smaller boxes that repeat its
/// values.
std::vector<std::vector<FieldBox>> field_boxes(const Mesh& mesh);

}  // namespace hugoniot
