#pragma once

#include "kernels/solid/table.hpp"
#include "solid/staircase.hpp"

namespace hugoniot::solid {

struct FittedCells {
  /// The places and the cells, patch by patch.
  std::vector<CellCoordinates> places;
  std::vector<FittedCell> cells;
  ByCell<int> numbers;
};

/// Returns the cells that the surface has moved, and all whose stencil has one of those. The
/// stencil reaches that many cells beyond a face.
FittedCells fit_cells(const Staircase& staircase, int reach);

}  // namespace hugoniot::solid
