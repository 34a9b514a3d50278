#include "data/raster.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/present.hpp"
#include "data/raster_window.hpp"
#include "data/units.hpp"
#include "data/warp.hpp"

namespace hugoniot {
namespace {

RasterFile open_any_format(const RasterRequest& request) {
  if (auto raster = open_numpy(request)) return std::move(*raster);
  if (auto raster = open_netcdf(request.file, request.variable)) return std::move(*raster);
  if (auto raster = open_with_gdal(request.file, request.variable)) return std::move(*raster);
  TextLines lines(request.file);
  if (!request.variable.empty()) {
    fail<InputError>("'variable' chooses within a NetCDF file, and {} is text", lines.name());
  }
  if (auto raster = open_esri(lines, request)) return std::move(*raster);
  lines.rewind();
  return open_xyz(lines, request);
}

/// Returns the factor for the values: the case's `scale`, or else one that the units imply.
double factor_of_values(const Quantity& values, const RasterRequest& request) {
  if (request.scale) return *request.scale;
  if (request.is_speed && request.is_metric && !values.unit.empty()) {
    if (const auto factor = speed_in(values.unit)) return *factor;
    fail<InputError>(
        "the values in {} are in {}, which is no known rate; set scale to the factor that makes "
        "them m/s, such as \"1 / 3.6e6\" for the millimetres of each hour",
        request.file.string(), quote(values.unit));
  }
  if (request.is_pressure && request.is_metric) return pascals_in(values.unit).value_or(1);
  const std::optional<double> to_si = factor_to_si(values.unit);
  const double factor = to_si.value_or(1) * (values.is_positive_down ? -1 : 1);
  const bool lacks_unit = to_si && !request.is_metric;
  if (!lacks_unit && (!values.is_positive_down || request.is_elevation)) return factor;
  fail<InputError>("the values in {} are {}; set scale = {} to convert them, or 1 to keep them",
                   request.file.string(),
                   lacks_unit ? "in " + quote(values.unit) : "positive downwards", factor);
}

/// Refuses a bed whose file gives an unknown unit, or has depths whose sign is unclear.
void check_elevation(const Quantity& quantity, const std::vector<double>& values,
                     const RasterRequest& request) {
  if (!request.is_elevation || request.scale) return;
  const Names words = words_of(quantity.unit);
  if (request.is_metric && !words.empty() && !is_metre(words[0]) && !factor_to_si(quantity.unit)) {
    fail<InputError>(
        "the values in {} are in {}, which is no known length; set scale to the factor that makes "
        "them metres",
        request.file.string(), quote(quantity.unit));
  }
  if (quantity.is_called_depth && !quantity.is_positive_down &&
      std::ranges::any_of(values, [](double value) { return value > 0; })) {
    const double size = factor_to_si(quantity.unit).value_or(1);
    fail<InputError>(
        "{} calls its values depths; set scale = {} if they are positive downwards, or {} if they "
        "are heights",
        request.file.string(), -size, size);
  }
}

void check_holes(const Lattice& lattice, const RasterRequest& request) {
  const auto is_hole = [](double value) { return std::isnan(value); };
  const auto hole = std::ranges::find_if(lattice.values, is_hole);
  if (request.is_partial || hole == lattice.values.end()) return;
  Names place;
  std::size_t rest = hole - lattice.values.begin();
  for (int axis = 0; axis < request.dim; rest /= lattice.axes[axis++].size()) {
    if (lattice.axes[axis] == std::vector{0.0}) continue;
    place.push_back(fmt::format("{} = {:.10g}", "xyz"[axis],
                                lattice.axes[axis][rest % lattice.axes[axis].size()]));
  }
  fail<InputError>(
      "{} has holes inside the domain: no data at {} of the nodes that it needs, the first at {}. "
      "Give a value for them with 'outside', or list another raster before it. If a value such as "
      "-9999 is true, give another 'gap_mark'",
      request.file.string(), std::ranges::count_if(lattice.values, is_hole), join(place));
}

/// Returns the axes of each part of the raster that reaches into the request.
std::vector<std::vector<RasterAxis>> parts_of(const RasterFile& raster,
                                              const RasterRequest& request) {
  std::vector<std::vector<RasterAxis>> parts{{}};
  for (int in_file = 0; in_file < std::ssize(raster.axes); ++in_file) {
    std::vector<std::vector<RasterAxis>> longer;
    for (const RasterAxis& stretch : needed_stretches(raster, request, in_file)) {
      for (const std::vector<RasterAxis>& part : parts) {
        longer.emplace_back(part).push_back(stretch);
      }
    }
    parts = std::move(longer);
  }
  return parts;
}

Rectangle box_of(const std::vector<RasterAxis>& axes) {
  Rectangle box;
  for (const RasterAxis& axis : axes) {
    if (axis.along > 1) continue;
    box.lower[axis.along] = axis.lowest;
    box.upper[axis.along] = axis.highest;
  }
  return box;
}

Coverage own_coverage(const RasterFile& raster, const RasterRequest& request) {
  Coverage found{Rectangle::nowhere(), {HUGE_VAL, HUGE_VAL}};
  for (const std::vector<RasterAxis>& axes : parts_of(raster, request)) {
    Rectangle box{{request.lower[0], request.lower[1]}, {request.upper[0], request.upper[1]}};
    for (const RasterAxis& axis : axes) {
      if (axis.along > 1 || axis.size() < 2) continue;
      const double spacing = found.spacing[axis.along] = axis.mean_spacing();
      if (request.extends && std::isfinite(box.width(axis.along))) continue;
      box.lower[axis.along] = std::max(box.lower[axis.along], axis.nodes.front() - spacing);
      box.upper[axis.along] = std::min(box.upper[axis.along], axis.nodes.back() + spacing);
    }
    found.box.include(box.lower[0], box.lower[1]);
    found.box.include(box.upper[0], box.upper[1]);
  }
  return found;
}

/// Returns how many of the raster's spacings a cell spans, along the axis where they are fewest.
double nodes_in_cell(const CellSize& cells, const CellSize& spacing) {
  return std::min(cells[0] / spacing[0], cells[1] / spacing[1]) * (1 + 1e-4);
}

bool may_be_averaged(const RasterFile& raster, const RasterRequest& request) {
  return raster.axes.size() == 2 && !raster.is_stepwise && !request.is_stepwise;
}

std::vector<Tile> read_own_tiles(const RasterFile& raster, const RasterRequest& request,
                                 const std::optional<CellSize>& cells) {
  const double ratio = cells && may_be_averaged(raster, request)
                           ? nodes_in_cell(*cells, own_coverage(raster, request).spacing)
                           : 0;
  const auto overview = raster.overview && ratio >= 8 ? raster.overview(ratio / 4) : std::nullopt;
  const RasterFile& file = overview ? *overview : raster;
  const double factor = factor_of_values(raster.of_values, request);
  std::vector<Tile> tiles;
  for (const std::vector<RasterAxis>& axes : parts_of(file, request)) {
    const bool averages = ratio >= 2 && axes[0].size() > 2 && axes[1].size() > 2;
    Lattice lattice = averages ? read_means(file, request, axes, present(cells))
                               : read_nodes(file, request, axes);
    lattice.is_stepwise = raster.is_stepwise || request.is_stepwise;
    check_elevation(raster.of_values, lattice.values, request);
    for (double& value : lattice.values) value *= factor;
    tiles.push_back({std::move(lattice), box_of(axes)});
  }
  return tiles;
}

std::vector<Tile> read_warped_tiles(const RasterFile& raster, const Warp& warp,
                                    const std::optional<CellSize>& cells) {
  RasterRequest in_source = warp.in_source();
  const Coverage own = own_coverage(raster, in_source);
  const auto [box, spacing] = warp.in_domain(own);
  if (box.is_empty()) return {};
  // Twice the raster's own resolution keeps the second interpolation from smoothing it further.
  CellSize nodes{spacing[0] / 2, spacing[1] / 2};
  std::optional<CellSize> averaged;
  if (cells && nodes_in_cell(*cells, nodes) > 1) {
    nodes = *cells;
    averaged = {own.spacing[0] * nodes[0] / spacing[0], own.spacing[1] * nodes[1] / spacing[1]};
  }
  for (int axis = 0; axis < 2; ++axis) {
    const double margin = 2 * averaged.value_or(own.spacing)[axis];
    in_source.lower[axis] = own.box.lower[axis] - margin;
    in_source.upper[axis] = own.box.upper[axis] + margin;
  }
  return {warp.resampled({read_own_tiles(raster, in_source, averaged)}, box, nodes)};
}

}  // namespace

int axis_named(const std::string& word) {
  static const std::array<Names, 3> words{
      {{"x", "lon", "long", "longitude", "east", "easting", "eastings", "rechtswert",
        "projection_x_coordinate", "grid_longitude", "degrees_east", "degree_east", "degrees_e",
        "degree_e", "degreese", "degreee"},
       {"y", "lat", "latitude", "north", "northing", "northings", "hochwert",
        "projection_y_coordinate", "grid_latitude", "degrees_north", "degree_north", "degrees_n",
        "degree_n", "degreesn", "degreen"},
       {"z", "depth", "height", "altitude"}}};
  for (int axis = 0; axis < 3; ++axis) {
    if (find_name(words[axis], lower_case(word)) >= 0) return axis;
  }
  return -1;
}

RasterFile open_raster(const RasterRequest& request) {
  RasterFile raster = open_any_format(request);
  if (std::ssize(raster.axes) - (raster.has_times ? 1 : 0) > request.dim) {
    fail<InputError>("{} has {} axes, but the domain has {}", request.file.string(),
                     raster.axes.size(), request.dim);
  }
  if (raster.has_times && request.dim != 2) {
    fail<InputError>("{} has several times, which needs a 2D domain; save one slice of it",
                     request.file.string());
  }
  if (!request.system.empty()) raster.system = request.system;
  if (raster.system.empty()) {
    const auto beside = std::filesystem::path(request.file).replace_extension(".prj");
    raster.system = try_read_file(beside).value_or("");
  }
  if (raster.system.empty() && lower_case(raster.of_axes[0].unit).starts_with("degree")) {
    raster.system = degrees_system;
  }
  return raster;
}

std::vector<Tile> read_tiles(const RasterFile& raster, const RasterRequest& request,
                             const std::optional<CellSize>& cells) {
  const std::optional<Warp> warp = Warp::between(raster, request);
  std::vector<Tile> tiles =
      warp ? read_warped_tiles(raster, *warp, cells) : read_own_tiles(raster, request, cells);
  for (const Tile& tile : tiles) {
    if (!warp) check_holes(tile.lattice, request);
  }
  return tiles;
}

Coverage coverage_of(const RasterFile& raster, const RasterRequest& request) {
  const std::optional<Warp> warp = Warp::between(raster, request);
  return warp ? warp->in_domain(own_coverage(raster, warp->in_source()))
              : own_coverage(raster, request);
}

}  // namespace hugoniot
