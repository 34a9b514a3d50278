#pragma once

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

/// Raises the wanted levels of the rank's patches as little as gives a mesh that is 2:1 balanced
/// across faces, edges and corners, and in which siblings are coarsened all or not at all. Each
/// wanted level is at most one from the patch's own. Collective.
///
/// p4est's balance visits every leaf, which takes most of a regrid. This visits those that change.
void balance(const Mesh& mesh, std::vector<int>& levels);

}  // namespace hugoniot
