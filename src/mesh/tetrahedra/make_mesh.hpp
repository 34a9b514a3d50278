#pragma once

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::tetrahedra {

/// Builds the case's mesh, of which each rank gets a compact part with about as many elements.
/// Reports the defects that it repairs, and throws InputError for the rest. Collective.
Mesh make_mesh(const Case& spec);

}  // namespace hugoniot::tetrahedra
