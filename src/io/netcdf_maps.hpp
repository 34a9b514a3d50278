#pragma once

#include "data/gdal.hpp"

namespace hugoniot {

/// Writes the maps as NetCDF 4, by the CF conventions.
void write_netcdf(const std::filesystem::path& file, const MapStack& maps);

}  // namespace hugoniot
