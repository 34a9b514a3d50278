// A common interface to the raster file formats.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "data/lattice.hpp"
#include "data/text_table.hpp"

namespace hugoniot {

/// Whether values belong to the nodes of a grid, or to the cells between them.
enum class Registration : unsigned char { cell, node };

struct RasterRequest;

/// Some consecutive nodes along each axis.
struct Window {
  std::array<std::size_t, 3> first{};
  std::array<std::size_t, 3> count{1, 1, 1};

  std::size_t size() const { return count[0] * count[1] * count[2]; }
};

struct Quantity {
  std::string unit;
  bool is_positive_down = false;
  /// Whether the name says "depth". Surveys use that for negative heights too, so it gives no sign.
  bool is_called_depth = false;
};

struct RasterFile {
  /// The coordinates of the values along one to three axes, in the file's order.
  std::vector<std::vector<double>> axes;
  /// The direction of each of `axes`: 0 for x, 1 for y and 2 for z.
  std::array<int, 3> directions{0, 1, 2};
  /// With cell registration, the raster reaches half a spacing beyond its coordinates.
  Registration registration = Registration::node;
  /// What the file says of each axis, and of its values.
  std::array<Quantity, 3> of_axes;
  Quantity of_values;
  bool is_stepwise = false;
  /// The coordinate reference system, in a form that PROJ knows; empty if the file gives none.
  std::string system;
  /// Whether the third axis is the time in seconds, and the date of its zero if the file has one.
  bool has_times = false;
  std::optional<double> epoch;
  /// Whether the file has no coordinates of its own, and is laid over the domain.
  bool spans_domain = false;
  /// Reads a window's values, with the first axis running fastest and NaN in a hole.
  std::function<std::vector<double>(const Window&)> read;
  /// Returns the file's coarsest overview that has at most that many times its spacing, if any.
  std::function<std::optional<RasterFile>(double factor)> overview;
};

/// Returns the axis that a word names, such as 0 for "x" or "longitude", or -1.
int axis_named(const std::string& word);

// These throw InputError. Those that return an optional return nothing for another format.

/// Opens a NetCDF file. If `variable` is empty, the file must have exactly one raster.
std::optional<RasterFile> open_netcdf(const std::filesystem::path& file,
                                      const std::string& variable);
/// Returns whether a file is NetCDF with a raster at several times.
bool has_time_axis(const std::filesystem::path& file, const std::string& variable);
/// Opens a GeoTIFF, or a raster in another binary format of GDAL's.
std::optional<RasterFile> open_with_gdal(const std::filesystem::path& file,
                                         const std::string& band);
/// Opens a NumPy array, which has no coordinates and spans the domain.
std::optional<RasterFile> open_numpy(const RasterRequest& request);
/// Opens an ESRI ASCII grid. The request's registration says what `xllcorner` is the corner of.
std::optional<RasterFile> open_esri(TextLines& lines, const RasterRequest& request);
RasterFile open_xyz(TextLines& lines, const RasterRequest& request);

}  // namespace hugoniot
