// Fits the staircase to the surface. Each of its corners moves onto the surface, near the points at
// which lines between the centres meet that, as in surface nets (Gibson 1998). A cell thus keeps
// its neighbours and its number of faces. A corner within a thin body splits, one for each side.
#pragma once

#include "solid/staircase.hpp"

namespace hugoniot::solid {

/// The shape of a cell in units of cells, from its regular centre.
struct CellShape {
  struct Face {
    /// The area times the outward normal.
    Vector3 area;
    Vector3 centre;
  };

  double volume = 1;
  Vector3 centroid{};
  std::array<Face, 6> faces{};
};

/// Returns the shapes of the cells that are not regular, or touch the surface.
ByCell<CellShape> fit_shapes(const Staircase& staircase);

}  // namespace hugoniot::solid
