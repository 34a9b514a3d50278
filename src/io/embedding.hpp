// Where the points of a curved mesh lie in Cartesian space, for viewers.
//
// A mesh of one axis is a line along x. A plane mesh lies in the plane of x and y, so that of a
// spherical or a cylindrical one has the axis of rotation along y.
#pragma once

#include "case/domain.hpp"

namespace hugoniot {

Position embedded(const Domain& domain, const Position& x);

/// Returns the Cartesian components of a vector that has these along the axes at `x`.
Position embedded_vector(const Domain& domain, const Position& x, const Position& components);

}  // namespace hugoniot
