#pragma once

#include "case/case.hpp"

namespace hugoniot::solid {

/// Fits the mesh to the case's solid, and adds the table of `kernels/solid/table.hpp` to the case.
/// Throws InputError.
void tabulate(Case& spec);

/// Returns the cell of the finest level whose state holds at a point, which lies `shift` cells from
/// the centre of that cell. Beside the surface it may be a neighbour. Within the solid there is
/// none.
std::optional<CellCoordinates> cell_of_fluid(const Case& spec, const CellCoordinates& cell,
                                             const Point<3>& shift);

}  // namespace hugoniot::solid
