#pragma once

#include "case/case.hpp"

namespace hugoniot::tetrahedra {

/// Meshes the box. Each cell is cut into six tetrahedra, as the mirror image of its neighbours, and
/// these are bisected until they have the case's size and cross none of its planes. The surfaces
/// are the sides of the box, and then the planes. Each rank gets an equal share. Collective; throws
/// InputError.
RawMesh mesh_box(const Case& spec);

/// Returns a quick, low estimate of the number of tetrahedra. Throws InputError if it is too large.
double estimate_box(const Case& spec);

}  // namespace hugoniot::tetrahedra
