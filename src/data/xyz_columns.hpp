#pragma once

#include "data/raster.hpp"

namespace hugoniot {

struct XyzColumns {
  /// Those of the coordinates, in the order of their axes, and last that of the value.
  std::vector<std::size_t> places;
  std::array<int, 3> directions{0, 1, 2};
};

/// As the request names them, or else as the headings do, or else in order. Throws InputError.
XyzColumns choose_xyz_columns(const TextTable& table, const RasterRequest& request);

}  // namespace hugoniot
