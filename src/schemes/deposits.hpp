#pragma once

#include <functional>

#include "kernels/arguments.hpp"
#include "mesh/mesh.hpp"

namespace hugoniot {

/// Shares each point source among the cells or nodes around it, so that its total and its centre
/// are exact. Returns this rank's shares, in the order of their positions.
std::vector<Deposit> find_deposits(const std::vector<PointSource>& sources, const Mesh& mesh);

/// Likewise, in the cells that `find` knows.
std::vector<Deposit> find_deposits(const std::vector<PointSource>& sources, const Mesh& mesh,
                                   const std::function<Mesh::Found(const CellCoordinates&)>& find);

}  // namespace hugoniot
