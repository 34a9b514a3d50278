// Finds a cell from the number by which a kernel reports it.
#pragma once

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

struct NumberedCell {
  Address position;
  Position centre;
  int level;
};

/// Returns the cell with that number. A rank's cells are numbered patch by patch.
NumberedCell numbered_cell(const Mesh& mesh, Index number);

/// Returns the boundary slab that holds a ghost cell, which is numbered as in `Findings`.
BoundarySlab slab_of_ghost(const Mesh& mesh, Index number);
/// Returns that ghost cell. Its address is in the pool whose table has `row` for its patch.
NumberedCell numbered_ghost(const Mesh& mesh, Index number, const Patch& row);

}  // namespace hugoniot
