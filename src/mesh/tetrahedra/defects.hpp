// Refuses meshes through which waves would not pass rightly. Every call is collective, and throws
// InputError with a message that begins with `origin`.
#pragma once

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::tetrahedra {

void refuse_overlaps(const Mesh& mesh, const std::string& origin);
/// Refuses a disconnected mesh. Volumes that a mesher has not fused may touch, yet pass no wave.
void refuse_pieces(const Mesh& mesh, const std::string& origin);
/// Refuses cracks, which are boundary faces that have another element right behind them.
void refuse_cracks(const Mesh& mesh, const std::string& origin);

}  // namespace hugoniot::tetrahedra
