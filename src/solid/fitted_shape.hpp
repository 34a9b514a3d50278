// Fits the staircase to the surface. Each of its corners moves to the mean of the nearby points at
// which lines between the centres meet the surface, as in surface nets (Gibson 1998). A cell thus
// keeps its neighbours and its number of faces. On the two sides of a thin body, a corner moves
// apart.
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

  bool is_regular = true;
  double volume = 1;
  Vector3 centroid{};
  std::array<Face, 6> faces{};
};

CellShape shape_of(const Staircase& staircase, const CellCoordinates& cell);

}  // namespace hugoniot::solid
