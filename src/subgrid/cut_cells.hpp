#pragma once

#include "mesh/forest/mesh.hpp"
#include "subgrid/cut_table.hpp"

namespace hugoniot {

/// Returns this rank's cells in which [initial] or the shape of an addition jumps or has a narrow
/// peak. Their samples do not depend on the patches or the ranks. Collective.
CutList find_cut_cells(const Case& spec, const Mesh& mesh);

}  // namespace hugoniot
