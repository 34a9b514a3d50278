#pragma once

#include "data/mosaic.hpp"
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
  /// Whether it may have holes and cover only a part of the domain, since something else fills in.
  bool is_partial = false;
  /// Whether a point takes the value of the nearest node, as classes of land need.
  bool is_stepwise = false;
  /// The file's coordinate reference system, if the case gives it.
  std::string system;
  /// The date of t = 0, in seconds since 1970.
  std::optional<double> start;
  /// The last time that is needed.
  double last_time = HUGE_VAL;
  /// A factor for the values.
  std::optional<double> scale;
  /// The mapping to the domain: x = (coordinate in the file - origin) * stretch.
  std::array<double, 3> origin{};
  std::optional<std::array<double, 3>> stretch;

  /// Whether the case is known to be in SI units, and whether the values are heights.
  bool is_metric = false;
  bool is_elevation = false;
  /// Whether the values are a speed, as those of rain and wind are.
  bool is_speed = false;
  bool is_pressure = false;
  /// Whether the values are a displacement of the sea floor, which text files may give in time.
  bool is_displacement = false;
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
  /// Whether the domain has longitudes and latitudes, and else its map's system, if it has one.
  bool is_geographic = false;
  std::string system_of_domain;
};

/// Opens a raster in any format, and finds its coordinate reference system. Throws InputError.
RasterFile open_raster(const RasterRequest& request);

/// The size of some equal cells along x and y. They begin at the lower corner of the request.
using CellSize = std::array<double, 2>;

/// Reads the part of a raster between the request's corners, in the domain's coordinates. A raster
/// that is much finer than `cells` is averaged over them. Throws InputError.
std::vector<Tile> read_tiles(const RasterFile& raster, const RasterRequest& request,
                             const std::optional<CellSize>& cells);

/// Where a 2D raster lies within the request's corners, and its spacing, in the domain's units.
struct Coverage {
  Rectangle box;
  CellSize spacing;
};

Coverage coverage_of(const RasterFile& raster, const RasterRequest& request);

}  // namespace hugoniot
