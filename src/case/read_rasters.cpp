#include "case/read_rasters.hpp"

#include <fmt/ranges.h>

#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/present.hpp"
#include "case/limits.hpp"
#include "case/raster_levels.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "data/function_table.hpp"

namespace hugoniot {
namespace {

/// Reads one number for each of the raster's axes.
std::array<double, 3> read_per_axis(const Entry& list, Scope& scope, double otherwise) {
  std::array<double, 3> values{otherwise, otherwise, otherwise};
  const std::vector<Entry> elements = list.elements(scope.dim());
  if (std::ssize(elements) < std::min(scope.dim(), 2)) list.reject("needs a number for each axis");
  for (std::size_t axis = 0; axis < elements.size(); ++axis) {
    values[axis] = scope.number(elements[axis]);
  }
  return values;
}

void describe_domain(const Case& spec, RasterRequest& request) {
  const Domain& domain = spec.domain;
  request.dim = domain.dim;
  request.lower = domain.lower;
  request.upper = domain.upper;
  // A mesh from a file has no cell size, so a raster must cover it to within 1% of its extent.
  const double share = spec.tetrahedra && spec.tetrahedra->file ? 0.02 : 1;
  for (int axis = 0; axis < domain.dim; ++axis) {
    const int last = domain.finest_cells(axis) - 1;
    request.lower_spacing[axis] = share * domain.width(axis, 0, domain.levels);
    request.upper_spacing[axis] = share * domain.width(axis, last, domain.levels);
    request.is_logarithmic[axis] = domain.chart.is_logarithmic(axis);
  }
  if (domain.levels == 0) request.cells = domain.cells;
  request.nodes = domain.nodes;
  request.is_geographic = domain.chart.system == System::geographic;
  request.system_of_domain = spec.map_system;
  if (request.is_by_depth) request.upper[2] -= std::exchange(request.lower[2], 0);
}

/// Returns the entry for the value where no raster has one: the first of a list, or `outside`.
std::optional<Entry> outside_of(const std::vector<Entry>& entries) {
  std::optional<Entry> found;
  for (const Entry& entry : entries) {
    if (!entry.is_table() && &entry != entries.data()) {
      entry.reject("a value would hide the rasters before it; put it first");
    }
    const std::optional<Entry> own = entry.is_table() ? entry.find("outside") : entry;
    if (own && found) own->reject("the list has a value outside its rasters already");
    if (own) found = own;
  }
  return found;
}

bool is_integer(double value) { return value == std::round(value); }

bool is_speed(const std::string& key) {
  return key == "equation.rain" || key == "equation.infiltration" ||
         (key.starts_with("equation.wind") && !key.starts_with("equation.wind_stress"));
}

/// Returns the table with whole nodes in which an expression looks a raster up, or null.
const FunctionTable* table_of_classes(const Expression& expression, int raster) {
  if (!expression || expression->operands.empty()) return nullptr;
  const Node& operand = *expression->operands[0];
  const Node& first = operand.kind == Node::Kind::field ? *operand.operands[0] : operand;
  const FunctionTable* table =
      expression->operation != nullptr ? expression->operation->table.get() : nullptr;
  if (table != nullptr && table->inputs() == 1 && first.kind == Node::Kind::raster &&
      first.index == raster && std::ranges::all_of(table->nodes(0), is_integer)) {
    return table;
  }
  for (const Expression& each : expression->operands) {
    if (const FunctionTable* found = table_of_classes(each, raster)) return found;
  }
  return nullptr;
}

/// Likewise for the properties of the land under shallow water.
const FunctionTable* table_of_classes(const std::optional<Water>& water, int raster) {
  if (!water) return nullptr;
  const FunctionTable* of_friction = table_of_classes(water->manning_map, raster);
  return of_friction != nullptr ? of_friction : table_of_classes(water->infiltration, raster);
}

/// A table would give a class that it lacks a blend of two unrelated ones.
void check_classes(const Entry& rasters, const Mosaic& mosaic, const FunctionTable& table) {
  const std::vector<double>& classes = table.nodes(0);
  std::set<double> lacking;
  for (const Tile& tile : mosaic.tiles) {
    if (!tile.lattice.is_stepwise) continue;
    for (const double value : tile.lattice.values) {
      if (std::isnan(value)) continue;
      if (!is_integer(value)) return;
      const bool is_inside = value > classes.front() && value < classes.back();
      if (is_inside && !std::ranges::binary_search(classes, value)) lacking.insert(value);
    }
  }
  if (lacking.empty()) return;
  rasters.reject(fmt::format(
      R"(has classes that its table lacks: {}; add their rows, or set interpolation = "linear" if the values are no classes)",
      fmt::join(lacking, ", ")));
}

/// Only shallow water takes means, since a medium's values may not mix linearly.
bool takes_means(const Case& spec, const RasterFile& raster) {
  const Domain& domain = spec.domain;
  return spec.equation.water && domain.dim == 2 && domain.chart.logarithmic == 0 &&
         !spec.scheme.has_point_values && raster.axes.size() >= 2;
}

/// Returns the raster's map, which a domain without one takes over. It must have true metres.
std::string map_in_metres(const RasterFile& raster, const RasterRequest& request) {
  if (raster.system == degrees_system || MapSystem(raster.system).has_degrees) {
    fail<InputError>(
        R"({} is in degrees; set domain.coordinates = "geographic", or domain.crs to a map such as its UTM zone; or give 'stretch' a factor for each axis)",
        request.file.string());
  }
  if (!request.is_metric) return raster.system;
  const Projection projection(raster.system);
  const auto middle = [&](int axis) { return raster.axes[axis][raster.axes[axis].size() / 2]; };
  const auto [longitude, latitude] = projection.geographic({middle(0), middle(1), 0});
  try {
    projection.map(longitude, latitude);
  } catch (const InputError&) {
    fail<InputError>(
        "the map of {}, {}, is not in true metres; set domain.crs to one that is, such as the UTM "
        "zone at the longitude {:.4g}, and give the domain in that",
        request.file.string(), quote(MapSystem(raster.system).name), longitude);
  }
  return raster.system;
}

}  // namespace

RasterRequest raster_request(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                             const Case& spec) {
  RasterRequest request;
  request.file = read_path(table, "file", folder);
  if (const auto name = table.find("variable")) request.variable = name->text();
  if (const auto list = table.find("columns")) request.columns = read_columns(*list, scope);
  if (const auto system = table.find("crs")) request.system = system->text();
  request.scale = number_at(table, "scale", scope);
  request.gap_mark = number_at(table, "gap_mark", scope);
  request.start = date_at(table, "start");
  if (const auto extend = table.find("extend")) request.extends = extend->truth();
  if (const auto kind = table.find("interpolation")) {
    request.is_stepwise = choose(*kind, {"linear", "nearest"}) == 1;
  }
  if (const auto kind = table.find("registration")) {
    request.registration = static_cast<Registration>(choose(*kind, {"cell", "node"}));
  }
  if (const auto origin = table.find("origin")) request.origin = read_per_axis(*origin, scope, 0);
  if (const auto stretch = table.find("stretch")) {
    request.stretch = read_per_axis(*stretch, scope, 1);
  }
  request.is_metric = is_metric(spec);
  request.is_by_depth = Scope::is_by_depth(table);
  describe_domain(spec, request);
  return request;
}

void RasterLoader::append(const Entry& rasters, int index, std::vector<double>& all) {
  const std::vector<Entry> entries = rasters.elements(limits::list_entries);
  const std::optional<Entry> outside = outside_of(entries);
  const bool is_bed = spec_.equation.water && rasters.path() == "fields.bed";
  const FunctionTable* classes = is_bed ? nullptr : table_of_classes(spec_.equation.water, index);
  Mosaic mosaic;
  for (const Entry& table : entries) {
    if (!table.is_table()) continue;
    allow_keys(table,
               {"file", "variable", "columns", "scale", "gap_mark", "registration", "origin",
                "stretch", "extend", "vertical", "outside", "crs", "interpolation", "start"});
    RasterRequest request = raster_request(table, scope_, folder_, spec_);
    request.is_elevation = is_bed;
    request.is_speed = spec_.equation.water && is_speed(rasters.path());
    request.is_pressure = rasters.path() == "equation.air_pressure";
    if (classes != nullptr && !table.find("interpolation")) request.is_stepwise = true;
    request.is_partial = outside || entries.size() > 1;
    if (request.is_partial && spec_.domain.dim == 3) {
      rasters.reject("in 3D, one raster must cover the domain");
    }
    at_entry(table, [&] { add_tiles(table, request, mosaic); });
  }
  if (classes != nullptr) check_classes(rasters, mosaic, *classes);
  if (outside) set_outside(*outside, is_bed, mosaic);
  const std::size_t start = all.size();
  mosaic.append_to(all);
  if (!outside) check_cover(rasters, MosaicView(&all[start]));
}

void RasterLoader::add_tiles(const Entry& table, RasterRequest request, Mosaic& mosaic) {
  const RasterFile raster = open_raster(request);
  if (raster.has_times) settle_times(raster, request);
  const bool is_own_map = !raster.system.empty() && !request.stretch && !table.find("origin");
  if (is_own_map && spec_.map_system.empty() && !spec_.domain.chart.is_curved() &&
      takes_means(spec_, raster)) {
    spec_.map_system = request.system_of_domain = map_in_metres(raster, request);
  }
  std::vector<Tile> tiles = takes_means(spec_, raster) ? read_for_levels(raster, request, spec_)
                                                       : read_tiles(raster, request, {});
  if (tiles.empty()) {
    fail<InputError>("{} lies outside the domain; are its coordinates in another 'crs'?",
                     request.file.string());
  }
  std::ranges::move(tiles, std::back_inserter(mosaic.tiles));
}

/// Gives the raster the case's date of t = 0, and checks that its times last for the run.
void RasterLoader::settle_times(const RasterFile& raster, RasterRequest& request) {
  const std::vector<double>& times = raster.axes[2];
  double zero = 0;
  if (raster.epoch) {
    const double start = request.start.value_or(*raster.epoch + times.front());
    if (start_.value_or(start) != start) {
      fail<InputError>(
          "its t = 0 is at another date than that of a series or a raster; give all the same "
          "'start'");
    }
    request.start = start_ = start;
    zero = start - *raster.epoch;
  }
  request.last_time = spec_.time.end.value_or(HUGE_VAL);
  const double first = spec_.time.start;
  const double end = spec_.time.end.value_or(first);
  if (request.extends || (times.front() - zero <= first && times.back() - zero >= end)) return;
  fail<InputError>(
      "{} covers t from {:.10g} to {:.10g}, and the run goes from {:.10g} to {:.10g}; extend = "
      "true repeats its first and its last map",
      request.file.string(), times.front() - zero, times.back() - zero, first, end);
}

/// A wall is a bed so far above all the rest that no water can reach it. A coarse cell that is
/// partly a wall has a mean above all the ground, and so is a wall too.
void RasterLoader::set_outside(const Entry& value, bool is_bed, Mosaic& mosaic) {
  if (lower_case(value.as_text().value_or("")) != "wall") {
    mosaic.outside = scope_.number(value);
    return;
  }
  if (!is_bed) value.reject("only the bed of shallow water can be a wall; give a number");
  Water& water = present(spec_.equation.water);
  Range ground{HUGE_VAL, water.sea_level};
  for (const Tile& tile : mosaic.tiles) {
    for (const double bed : tile.lattice.values) {
      if (!std::isnan(bed)) ground = ground.joined(Range::of(bed));
    }
  }
  water.wall_height = ground.upper + 1;
  mosaic.outside = ground.upper + 2000 + 256 * std::max(ground.width(), 0.0);
}

void RasterLoader::check_cover(const Entry& rasters, const MosaicView& mosaic) const {
  const Domain& domain = spec_.domain;
  Rectangle centres{{0, 0}, {0, 0}};
  for (int axis = 0; axis < std::min(domain.dim, 2); ++axis) {
    centres.lower[axis] = domain.coordinate(axis, 0.5, domain.levels);
    centres.upper[axis] = domain.coordinate(axis, domain.finest_cells(axis) - 0.5, domain.levels);
  }
  const auto gap = mosaic.gap_in(centres);
  if (!gap) return;
  rasters.reject(
      fmt::format("there is no value at x = {:.10g}, y = {:.10g}; keep the domain within the data, "
                  "list another raster first, or give a value with 'outside'",
                  (*gap)[0], (*gap)[1]));
}

}  // namespace hugoniot
