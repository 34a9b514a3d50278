#pragma once

#include "case/case.hpp"
#include "data/raster.hpp"

namespace hugoniot {

/// Reads a 2D raster no more finely than the mesh can become. A large one gives a tile for the
/// whole domain, and finer tiles where the zones allow more levels. Throws InputError.
std::vector<Tile> read_for_levels(const RasterFile& raster, const RasterRequest& request,
                                  const Case& spec);

}  // namespace hugoniot
