// Reads the values at some nodes of a raster, or their means over cells.
#pragma once

#include "data/raster_axis.hpp"

namespace hugoniot {

/// Returns the values at the nodes of these axes, one for each axis of the file. Holes are NaN.
Lattice read_nodes(const RasterFile& raster, const RasterRequest& request,
                   const std::vector<RasterAxis>& axes);

/// Returns the means of a 2D raster's bilinear interpolant over the cells, at their centres. It
/// reads at least four nodes along each axis of a cell. A cell that is mostly hole is NaN.
Lattice read_means(const RasterFile& raster, const RasterRequest& request,
                   const std::vector<RasterAxis>& axes, const CellSize& cells);

}  // namespace hugoniot
