#include "data/gdal.hpp"

#include <gdal.h>

#include <cmath>
#include <fstream>
#include <memory>

#include "base/imports.hpp"
#include "data/raster_file.hpp"

namespace hugoniot {
namespace {

struct Gdal : LibraryImports<InputError> {
  Gdal() : LibraryImports("GDAL", {"libgdal.so.32", HUGONIOT_GDAL_OF_BUILD}) {
    set_error_handler(quiet_handler);
    register_drivers();
  }

  HUGONIOT_IMPORT(register_drivers, GDALAllRegister);
  HUGONIOT_IMPORT(set_error_handler, CPLSetErrorHandler);
  HUGONIOT_IMPORT(quiet_handler, CPLQuietErrorHandler);
  HUGONIOT_IMPORT(reset_error, CPLErrorReset);
  HUGONIOT_IMPORT(last_error, CPLGetLastErrorMsg);
  HUGONIOT_IMPORT(last_error_type, CPLGetLastErrorType);
  HUGONIOT_IMPORT(open, GDALOpenEx);
  HUGONIOT_IMPORT(close, GDALClose);
  HUGONIOT_IMPORT(band_count, GDALGetRasterCount);
  HUGONIOT_IMPORT(band, GDALGetRasterBand);
  HUGONIOT_IMPORT(columns, GDALGetRasterBandXSize);
  HUGONIOT_IMPORT(rows, GDALGetRasterBandYSize);
  HUGONIOT_IMPORT(overview_count, GDALGetOverviewCount);
  HUGONIOT_IMPORT(overview, GDALGetOverview);
  HUGONIOT_IMPORT(transform, GDALGetGeoTransform);
  HUGONIOT_IMPORT(system, GDALGetProjectionRef);
  HUGONIOT_IMPORT(description, GDALGetDescription);
  HUGONIOT_IMPORT(unit, GDALGetRasterUnitType);
  HUGONIOT_IMPORT(scale, GDALGetRasterScale);
  HUGONIOT_IMPORT(offset, GDALGetRasterOffset);
  HUGONIOT_IMPORT(mask, GDALGetMaskBand);
  HUGONIOT_IMPORT(transfer, GDALRasterIO);
  HUGONIOT_IMPORT(driver, GDALGetDriverByName);
  HUGONIOT_IMPORT(create, GDALCreate);
  HUGONIOT_IMPORT(set_transform, GDALSetGeoTransform);
  HUGONIOT_IMPORT(set_system, GDALSetProjection);
  HUGONIOT_IMPORT(set_description, GDALSetDescription);
  HUGONIOT_IMPORT(set_unit, GDALSetRasterUnitType);
  HUGONIOT_IMPORT(set_gap_mark, GDALSetRasterNoDataValue);
};

const Gdal& gdal() {
  static const Gdal library;
  return library;
}

/// The formats that hold their own values. Others, such as VRT, may point GDAL to a server.
constexpr std::array<const char*, 9> local_formats{"GTiff", "HFA", "EHdr", "SRTMHGT", "GSBG",
                                                   "GS7BG", "AIG", "SAGA", nullptr};

bool is_binary(const std::filesystem::path& file) {
  // These have no header, so their first bytes may be anything.
  const Names bare{".hgt", ".bil", ".flt", ".sdat"};
  if (find_name(bare, lower_case(file.extension().string())) >= 0) return true;
  std::string start(1024, ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  const bool is_utf16 = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  return !is_utf16 && start.find('\0') != std::string::npos;
}

struct GdalBand {
  std::shared_ptr<void> dataset;
  GDALRasterBandH handle;
  std::string file;

  void read(GDALRasterBandH from, const Window& window, GDALDataType type, void* to) const {
    const auto whole = [](std::size_t count) { return static_cast<int>(count); };
    const int columns = whole(window.count[0]);
    const int rows = whole(window.count[1]);
    if (gdal().transfer(from, GF_Read, whole(window.first[0]), whole(window.first[1]), columns,
                        rows, to, columns, rows, type, 0, 0) != CE_None) {
      fail<InputError>("{} is cut off or damaged ({})", file, gdal().last_error());
    }
  }

  /// Reads from the band itself or from one of its overviews.
  std::vector<double> values(GDALRasterBandH from, const Window& window) const {
    std::vector<double> all(window.size());
    std::vector<unsigned char> is_valid(all.size());
    read(from, window, GDT_Float64, all.data());
    read(gdal().mask(from), window, GDT_Byte, is_valid.data());
    const double scale = gdal().scale(handle, nullptr);
    const double offset = gdal().offset(handle, nullptr);
    for (std::size_t n = 0; n < all.size(); ++n) {
      all[n] = is_valid[n] != 0 ? all[n] * scale + offset : NAN;
    }
    return all;
  }

  RasterFile raster(GDALRasterBandH from) const {
    std::array<double, 6> place{};
    if (gdal().transform(dataset.get(), place.data()) != CE_None || place[2] != 0 ||
        place[4] != 0) {
      fail<InputError>("{} has no coordinates, or its rows do not run along x; gdalwarp mends that",
                       file);
    }
    const auto centres = [](double first, double extent, int count) {
      std::vector<double> all(count);
      for (int n = 0; n < count; ++n) all[n] = first + (n + 0.5) * (extent / count);
      return all;
    };
    RasterFile found;
    found.axes = {centres(place[0], place[1] * gdal().columns(handle), gdal().columns(from)),
                  centres(place[3], place[5] * gdal().rows(handle), gdal().rows(from))};
    found.registration = Registration::cell;
    found.system = gdal().system(dataset.get());
    found.of_values.unit = gdal().unit(handle);
    found.read = [*this, from](const Window& window) { return values(from, window); };
    found.overview = [*this](double factor) { return overview(factor); };
    return found;
  }

  std::optional<RasterFile> overview(double factor) const {
    GDALRasterBandH best = handle;
    for (int n = 0; n < gdal().overview_count(handle); ++n) {
      GDALRasterBandH each = gdal().overview(handle, n);
      const int columns = gdal().columns(each);
      if (columns < gdal().columns(best) && columns * factor >= gdal().columns(handle)) best = each;
    }
    return best == handle ? std::nullopt : std::optional(raster(best));
  }
};

/// Finds a band by its description, or else by its number from 1.
GDALRasterBandH choose_band(GDALDatasetH dataset, const std::string& file,
                            const std::string& wanted) {
  Names names;
  for (int number = 1; number <= gdal().band_count(dataset); ++number) {
    const std::string name = gdal().description(gdal().band(dataset, number));
    names.push_back(name.empty() ? std::to_string(number) : name);
  }
  const int found = wanted.empty() && names.size() == 1 ? 0 : find_name(names, wanted);
  if (found >= 0) return gdal().band(dataset, found + 1);
  fail<InputError>("{}: choose one of its bands with 'variable': {}", file, join(names));
}

}  // namespace

void require_gdal() { gdal(); }

std::optional<RasterFile> open_with_gdal(const std::filesystem::path& file,
                                         const std::string& band) {
  if (!is_binary(file)) return std::nullopt;
  GDALDatasetH opened =
      gdal().open(file.c_str(), GDAL_OF_RASTER, local_formats.data(), nullptr, nullptr);
  if (opened == nullptr) {
    fail<InputError>(
        "{} is not text, NetCDF, GeoTIFF or another known raster format; unpack it, or convert it "
        "with gdal_translate",
        file.string());
  }
  const std::shared_ptr<void> dataset(opened, gdal().close);
  const GdalBand chosen{dataset, choose_band(opened, file, band), file};
  return chosen.raster(chosen.handle);
}

void write_geotiff(const std::filesystem::path& file, const MapStack& maps) {
  const auto [columns, rows] = maps.cells;
  const std::array<const char*, 5> options{"COMPRESS=DEFLATE", "ZLEVEL=1", "INTERLEAVE=BAND",
                                           "BIGTIFF=IF_SAFER", nullptr};
  gdal().reset_error();
  GDALDatasetH dataset =
      gdal().create(gdal().driver("GTiff"), std::filesystem::absolute(file).c_str(), columns, rows,
                    static_cast<int>(maps.bands.size()), GDT_Float32, options.data());
  if (dataset == nullptr) fail("{}", gdal().last_error());
  std::array<double, 6> place{
      maps.lower[0],   maps.spacing[0], 0, maps.lower[1] + rows * maps.spacing[1], 0,
      -maps.spacing[1]};
  gdal().set_transform(dataset, place.data());
  if (!maps.wkt.empty()) gdal().set_system(dataset, maps.wkt.c_str());
  bool is_written = true;
  for (int number = 1; const MapStack::Band& band : maps.bands) {
    GDALRasterBandH handle = gdal().band(dataset, number++);
    gdal().set_description(handle, band.name.c_str());
    gdal().set_unit(handle, band.unit.c_str());
    gdal().set_gap_mark(handle, NAN);
    is_written &= gdal().transfer(handle, GF_Write, 0, 0, columns, rows,
                                  const_cast<float*>(band.values.data()), columns, rows,
                                  GDT_Float32, 0, 0) == CE_None;
  }
  gdal().close(dataset);
  if (!is_written || gdal().last_error_type() >= CE_Failure) fail("{}", gdal().last_error());
}

}  // namespace hugoniot
