#pragma once

#include "data/raster_file.hpp"

namespace hugoniot {

inline constexpr std::size_t most_raster_nodes = std::size_t{1} << 28U;

struct RasterRequest {
  std::filesystem::path file;
  /// The variable in a NetCDF file; may be empty.
  std::string variable;
  /// A table's columns: those of the coordinates, then that of the value; may be empty.
  std::vector<Column> columns;
  std::optional<Registration> registration;
  std::optional<double> gap_mark;
  /// Whether the raster's edge values may be repeated where it does not cover the domain.
  bool extends = false;
  /// A factor for the values.
  std::optional<double> scale;
  /// The mapping to the domain: x = (coordinate in the file - origin) * stretch.
  std::array<double, 3> origin{};
  std::optional<std::array<double, 3>> stretch;

  /// Whether the case is known to be in SI units, and whether the values are heights.
  bool is_metric = false;
  bool is_elevation = false;
  /// Whether the third axis is the depth below the ground, and not z.
  bool is_by_depth = false;

  int dim = 0;
  std::array<double, 3> lower{};
  std::array<double, 3> upper{};
  /// The size of the finest cells at the lower and at the upper end.
  std::array<double, 3> lower_spacing{};
  std::array<double, 3> upper_spacing{};
  std::array<bool, 3> is_logarithmic{};
  /// The cell counts of a uniform mesh, or zeros. `nodes` cells along an axis form an element.
  std::array<int, 3> cells{};
  int nodes = 1;
};

/// Reads the part of a raster that the domain needs, which must have no hole. Throws InputError.
Lattice read_raster(const RasterRequest& request);

}  // namespace hugoniot
