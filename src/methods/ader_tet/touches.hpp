// Finds the elements at the few points that every rank knows, such as probes and point sources.
#pragma once

#include "mesh/tetrahedra/locator.hpp"
#include "methods/ader_tet/material.hpp"

namespace hugoniot::seismic {

using tetrahedra::Spot;

struct Model;

/// An element of any rank that touches a point.
struct Touch {
  /// Its element is -1 on all ranks but the owner.
  Spot spot;
  /// The point, which may have been moved into the mesh.
  Vector3 at;
  int medium;
  Material material;
};

/// Returns the elements that touch each point, in the order of the whole mesh. A point just outside
/// the mesh is moved to the boundary, with a note that names it by `what`. Collective; throws
/// InputError for a point further out.
std::vector<std::vector<Touch>> find_touches(const Model& model, const std::vector<Vector3>& points,
                                             const std::function<std::string(std::size_t)>& what);

}  // namespace hugoniot::seismic
