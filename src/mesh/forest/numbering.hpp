// From the number by which a kernel reports a cell to where that cell is.
#pragma once

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

struct NumberedCell {
  Address position;
  Position centre;
  int level;
};

/// A rank's cells are numbered patch by patch.
NumberedCell numbered_cell(const Mesh& mesh, Index number);

/// The ghost cells at the boundary are numbered as in `Findings`.
BoundarySlab slab_of_ghost(const Mesh& mesh, Index number);
/// Its position is in the pool of any table that has this row for its patch.
NumberedCell numbered_ghost(const Mesh& mesh, Index number, const Patch& row);

}  // namespace hugoniot
