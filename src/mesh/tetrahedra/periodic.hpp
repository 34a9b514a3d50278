#pragma once

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::tetrahedra {

/// Gives each periodic face its twin on the opposite side of the mesh's box, and reorders the
/// vertices so that twins agree. Throws InputError if a face has no twin.
void join_periodic_faces(Mesh& mesh, const Domain& box, const std::string& origin);

}  // namespace hugoniot::tetrahedra
