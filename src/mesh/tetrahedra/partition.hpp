// Shares the elements among the ranks. Every call is collective.
#pragma once

#include "mesh/tetrahedra/clusters.hpp"

namespace hugoniot::tetrahedra {

/// Gives each rank a run of about as many elements along a space-filling curve.
std::vector<Element> spread_in_space(std::vector<Element> elements, const Domain& box);

/// Returns the best rank for each own element, with few faces between ranks. Every cluster with
/// much work is balanced separately.
std::vector<int> partition(const Mesh& mesh, const Clusters& clusters);

}  // namespace hugoniot::tetrahedra
