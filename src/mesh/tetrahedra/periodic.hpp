#pragma once

#include "mesh/tetrahedra/element.hpp"

namespace hugoniot::tetrahedra {

/// Gives each periodic face its twin on the opposite side of the mesh's box, and renumbers the
/// vertices so that twins agree. Collective; throws InputError if a face has no twin.
void join_periodic_faces(std::vector<Element>& elements, const Domain& box,
                         const std::string& origin);

}  // namespace hugoniot::tetrahedra
