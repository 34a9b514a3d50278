#pragma once

#include "data/raster_file.hpp"

namespace hugoniot {

inline constexpr std::size_t most_raster_nodes = std::size_t{1} << 28U;

struct RasterRequest {
  std::filesystem::path file;
  /// In a NetCDF file; may be empty.
  std::string variable;
  /// In a table: those of the coordinates, and then that of the value; may be empty.
  std::vector<Column> columns;
  std::optional<Registration> registration;
  std::optional<double> gap_mark;
  /// Whether the values at its edges may go on, where it does not cover the domain.
  bool extends = false;
  /// A factor for the values.
  std::optional<double> scale;
  /// A coordinate of the domain is the file's, less the origin, times the stretch.
  std::array<double, 3> origin{};
  std::optional<std::array<double, 3>> stretch;

  /// Whether the case is known to be in SI units, and the values to count upwards.
  bool is_metric = false;
  bool is_elevation = false;

  int dim = 0;
  std::array<double, 3> lower{};
  std::array<double, 3> upper{};
  /// Of the finest cells.
  std::array<double, 3> spacing{};
  /// Of a uniform mesh, and else zeros. With elements, that many of them make one.
  std::array<int, 3> cells{};
  int nodes = 1;
};

/// The part of a raster that the domain needs, which has no hole. Throws InputError.
Lattice read_raster(const RasterRequest& request);

}  // namespace hugoniot
