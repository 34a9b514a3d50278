#pragma once

#include <functional>

#include "case/case.hpp"
#include "kernels/core/arguments.hpp"
#include "mesh/forest/location.hpp"
#include "mesh/forest/mesh.hpp"

namespace hugoniot {

/// Spreads each point source over the cells or nodes around it, so that its total and its centre
/// are exact. Cells take cubic B-spline weights, and nodes the L2 projection of the delta function.
/// For linear waves, only the source's own medium takes shares. Returns this rank's shares by
/// address.
std::vector<Deposit> find_deposits(const Case& spec, const Mesh& mesh);

/// Returns the shares in the cells that `find` can locate.
std::vector<Deposit> find_deposits(const Case& spec, const Mesh& mesh,
                                   const std::function<FoundCell(const CellCoordinates&)>& find);

/// Returns the amplitudes that the deposits multiply: for each source, its own and then its
/// `traction_part` for each axis.
std::vector<double> amplitude_rows(const Case& spec);

}  // namespace hugoniot
