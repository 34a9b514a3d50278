// Binary raster formats, through GDAL. The library is opened when a case first needs it.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace hugoniot {

/// Maps on one grid of equal cells. Their rows run from north to south, and NaN is a hole.
struct MapStack {
  struct Band {
    std::string name;
    std::string meaning;
    std::string unit;
    std::vector<float> values;
  };

  std::array<double, 2> lower{};
  std::array<double, 2> spacing{};
  std::array<int, 2> cells{};
  /// The well-known text of the coordinate reference system; empty for none.
  std::string wkt;
  bool has_degrees = false;
  std::vector<Band> bands;
};

/// Throws InputError, with the remedy, if GDAL cannot be used.
void require_gdal();

void write_geotiff(const std::filesystem::path& file, const MapStack& maps);

}  // namespace hugoniot
