#pragma once

#include "data/raster.hpp"

namespace hugoniot {

struct XyzColumns {
  /// The columns of the coordinates, in the order of their axes, and last that of the value.
  std::vector<std::size_t> places;
  std::array<int, 3> directions{0, 1, 2};
};

/// Picks the columns by the request, else by their headings, else in order. Throws InputError.
XyzColumns choose_xyz_columns(const TextTable& table, const RasterRequest& request);

}  // namespace hugoniot
