#include "io/hazard_maps.hpp"

#include <numeric>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/present.hpp"
#include "io/file_names.hpp"
#include "io/map_sheets.hpp"
#include "io/netcdf_maps.hpp"
#include "io/plot.hpp"

namespace hugoniot {
namespace {

constexpr const char* wkt_of_degrees =
    R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],)"
    R"(PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]])";

namespace band {
enum Number : unsigned char { surface, depth, rise, speed, momentum_flux, arrival, bed, count };
}  // namespace band

std::vector<MapStack::Band> empty_bands(std::size_t cells) {
  const std::vector<float> holes(cells, NAN);
  return {{"max_surface", "highest water surface", "m", holes},
          {"max_depth", "greatest water depth", "m", holes},
          {"max_rise", "greatest rise above the initial water or the dry ground", "m", holes},
          {"max_speed", "greatest speed of the current", "m s-1", holes},
          {"max_momentum_flux", "greatest depth times squared speed", "m3 s-2", holes},
          {"arrival_time", "time of arrival", "s", holes},
          {"bed", "height of the ground", "m", holes}};
}

std::array<float, band::count> bands_of(const FinestPatch& finest, std::size_t cell,
                                        const Water& water) {
  const HazardPatch& patch = finest.patch;
  const float bed = patch.at(HazardPatch::bed, cell);
  std::array<float, band::count> values{NAN, NAN, NAN, NAN, NAN, NAN, bed};
  if (bed > water.wall_height.value_or(HUGE_VAL)) values[band::bed] = NAN;
  if (!patch.was_wet(cell)) return values;
  const float surface = values[band::surface] = patch.at(hazard::surface, cell);
  const float depth = values[band::depth] = patch.at(hazard::depth, cell);
  values[band::rise] = finest.is_land(cell) ? depth : surface - finest.initial_surface[cell];
  values[band::speed] = std::sqrt(patch.at(hazard::speed_squared, cell));
  values[band::momentum_flux] = patch.at(hazard::momentum_flux, cell);
  if (const float time = -patch.at(hazard::earliness, cell); time < 1e29) {
    values[band::arrival] = std::abs(time);
  }
  return values;
}

/// A map's cell that holds several finer ones takes the worst of them, and their mean bed.
void paint(const Case& spec, const MapSheet& sheet, const PatchKey& key, const FinestPatch& finest,
           MapStack& maps) {
  const int edge = spec.domain.patch;
  const int finer = std::max(key[0] - sheet.level, 0);
  const int coarser = std::max(sheet.level - key[0], 0);
  const auto span = [&](int axis, int cell) {
    const int first = ((key[1 + axis] * edge + cell) << coarser >> finer) - sheet.first[axis];
    return std::pair(std::max(first, 0), std::min(first + (1 << coarser), sheet.cells[axis]));
  };
  for (int cell = 0; cell < edge * edge; ++cell) {
    const auto [left, right] = span(0, cell % edge);
    const auto [bottom, top] = span(1, cell / edge);
    if (left >= right || bottom >= top) continue;
    auto values = bands_of(finest, cell, present(spec.equation.water));
    values[band::bed] = std::ldexp(values[band::bed], -2 * finer);
    for (int number = 0; number < band::count; ++number) {
      for (int j = bottom; j < top; ++j) {
        float* row =
            &maps.bands[number]
                 .values[static_cast<std::size_t>(sheet.cells[1] - 1 - j) * sheet.cells[0]];
        for (float& to : std::span(row + left, row + right)) {
          const float value = values[number];
          to = number == band::arrival                  ? std::fmin(to, value)
               : number == band::bed && !std::isnan(to) ? to + value
                                                        : std::fmax(to, value);
        }
      }
    }
  }
}

MapStack maps_of(const Case& spec, const MapSheet& sheet, const FinestPatches& patches) {
  const Domain& domain = spec.domain;
  MapStack maps{.cells = sheet.cells,
                .wkt = "",
                .has_degrees = domain.chart.system == System::geographic,
                .bands = empty_bands(static_cast<std::size_t>(sheet.cells[0]) * sheet.cells[1])};
  for (int axis = 0; axis < 2; ++axis) {
    maps.lower[axis] = domain.coordinate(axis, sheet.first[axis], sheet.level);
    maps.spacing[axis] = std::ldexp(domain.spacing(axis), -sheet.level);
  }
  if (maps.has_degrees) maps.wkt = wkt_of_degrees;
  if (!spec.map_system.empty()) maps.wkt = MapSystem(spec.map_system).wkt;
  for (const auto& [key, finest] : patches) {
    if (sheet.overlaps(key, domain.patch)) paint(spec, sheet, key, finest, maps);
  }
  return maps;
}

/// Returns a picture's title and colours. Long times are turned into hours.
std::pair<std::string, ColourScale> scale_of(const MapStack::Band& band, Raster& raster) {
  float most = 0;
  for (const float value : band.values) most = std::fmax(most, value);
  if (band.unit == "s") {
    if (most < 7200) return {band.name + " (s)", {}};
    for (double& time : raster.values) time /= 3600;
    return {band.name + " (h)", {}};
  }
  // A few cells at the shore are far higher than the rest.
  const double high = quantile_of(raster, 0.98);
  return {fmt::format("{} ({}), the greatest is {:.3g}", band.name, band.unit, most),
          high > 0 ? ColourScale{0, high} : ColourScale{}};
}

void draw(const std::filesystem::path& file, const Case& spec, const MapStack& maps,
          band::Number shown) {
  const auto axis = [&](int number) {
    const Range range{maps.lower[number],
                      maps.lower[number] + maps.cells[number] * maps.spacing[number]};
    const Position middle{0, maps.lower[1] + maps.cells[1] * maps.spacing[1] / 2, 0};
    return PlotAxis{{range.lower, range.upper},
                    maps.has_degrees ? std::array{"lon", "lat"}[number] : axis_names[number],
                    spec.domain.length_of_unit(number, middle)};
  };
  const auto [width, height] = pixels_of_plot(axis(0), axis(1));
  const int columns = std::min(width, maps.cells[0]);
  const int rows = std::min(height, maps.cells[1]);
  Raster raster{columns, {}};
  for (int n = 0; n < columns * rows; ++n) {
    const std::size_t row =
        static_cast<std::size_t>(2 * (rows - n / columns) - 1) * maps.cells[1] / (2 * rows);
    const std::size_t cell = row * maps.cells[0] + static_cast<std::size_t>(2 * (n % columns) + 1) *
                                                       maps.cells[0] / (2 * columns);
    const bool is_dry = std::isnan(maps.bands[band::depth].values[cell]);
    raster.values.push_back(maps.bands[shown].values[cell]);
    raster.blank.push_back(std::isnan(raster.values.back()));
    raster.land.push_back(is_dry ? maps.bands[band::bed].values[cell] : NAN);
  }
  const auto [title, scale] = scale_of(maps.bands[shown], raster);
  colour_plot(title, axis(0), axis(1), raster, scale).save_png(file);
}

HazardReport report_of(const Case& spec, const FinestPatches& patches) {
  const Domain& domain = spec.domain;
  HazardReport report;
  for (const auto& [key, finest] : patches) {
    for (int cell = 0; cell < domain.patch_cells(); ++cell) {
      if (!finest.is_land(cell) || !finest.patch.was_wet(cell)) continue;
      const int row = cell / domain.patch;
      const Position x{
          domain.coordinate(0, key[1] * domain.patch + cell % domain.patch + 0.5, key[0]),
          domain.coordinate(1, key[2] * domain.patch + row + 0.5, key[0]), 0};
      report.flooded_area += std::ldexp(domain.spacing(0) * domain.spacing(1), -2 * key[0]) *
                             domain.length_of_unit(0, x) * domain.length_of_unit(1, x);
      const double height =
          finest.patch.at(hazard::surface, cell) - present(spec.equation.water).sea_level;
      // Rain wets the hills too.
      if (present(spec.equation.water).rain || height <= report.run_up.value_or(-HUGE_VAL)) {
        continue;
      }
      report.run_up = height;
      report.at = {x[0], x[1]};
    }
  }
  return report;
}

/// Returns why GDAL cannot be used, or nothing.
std::string lack_of_gdal() {
  try {
    require_gdal();
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

void note_hazard_formats() {
  const std::string lack = lack_of_gdal();
  if (!lack.empty()) warn(lack + ", so the hazard maps will be NetCDF alone, without GeoTIFF");
}

HazardReport write_hazard_maps(const RunFolder& folder, const Case& spec, HazardPatches patches) {
  const FinestPatches finest = finest_patches(spec, std::move(patches));
  std::vector<PatchKey> keys;
  for (const auto& [key, patch] : finest) keys.push_back(key);
  const bool has_gdal = lack_of_gdal().empty();
  for (int number = 0; const MapSheet& sheet : plan_sheets(spec.domain, keys)) {
    const MapStack maps = maps_of(spec, sheet, finest);
    const auto write = [&](std::string_view ending, const auto& writer) {
      const std::filesystem::path file = folder.claim(file_names::hazard(number, ending));
      writing(file, [&] { writer(file); });
    };
    write(".nc", [&](const auto& file) { write_netcdf(file, maps); });
    if (has_gdal) write(".tif", [&](const auto& file) { write_geotiff(file, maps); });
    write("_rise.png", [&](const auto& file) { draw(file, spec, maps, band::rise); });
    write("_arrival.png", [&](const auto& file) { draw(file, spec, maps, band::arrival); });
    ++number;
  }
  return report_of(spec, finest);
}

}  // namespace hugoniot
