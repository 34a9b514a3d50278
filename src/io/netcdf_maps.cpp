#include "io/netcdf_maps.hpp"

#include <netcdf.h>

#include <cmath>

#include "base/error.hpp"

namespace hugoniot {
namespace {

class NetcdfWriter {
 public:
  explicit NetcdfWriter(const std::filesystem::path& file) {
    check(nc_create(std::filesystem::absolute(file).c_str(), NC_CLOBBER | NC_NETCDF4, &id_));
    describe(NC_GLOBAL, {{"Conventions", "CF-1.8"}, {"source", "Hugoniot " HUGONIOT_VERSION}});
  }
  NetcdfWriter(const NetcdfWriter&) = delete;
  NetcdfWriter& operator=(const NetcdfWriter&) = delete;
  ~NetcdfWriter() { nc_close(id_); }

  void add_axis(const MapStack& maps, int axis) {
    const auto of = [&](const char* x, const char* y) { return axis == 0 ? x : y; };
    const char* name = maps.has_degrees ? of("lon", "lat") : of("x", "y");
    const int count = maps.cells[axis];
    int variable = 0;
    check(nc_def_dim(id_, name, count, &dimensions_[1 - axis]));
    check(nc_def_var(id_, name, NC_DOUBLE, 1, &dimensions_[1 - axis], &variable));
    describe(variable, {{"axis", of("X", "Y")},
                        {"standard_name", maps.has_degrees ? of("longitude", "latitude")
                                                           : of("projection_x_coordinate",
                                                                "projection_y_coordinate")},
                        {"units", maps.has_degrees ? of("degrees_east", "degrees_north") : "m"}});
    std::vector<double> centres(count);
    for (int n = 0; n < count; ++n) {
      centres[axis == 0 ? n : count - 1 - n] = maps.lower[axis] + (n + 0.5) * maps.spacing[axis];
    }
    check(nc_put_var_double(id_, variable, centres.data()));
  }

  /// GDAL before version 3.1 reads only `spatial_ref`.
  void add_system(const MapStack& maps) {
    int variable = 0;
    check(nc_def_var(id_, "crs", NC_INT, 0, nullptr, &variable));
    describe(variable, {{"crs_wkt", maps.wkt}, {"spatial_ref", maps.wkt}});
    if (maps.has_degrees) describe(variable, {{"grid_mapping_name", "latitude_longitude"}});
  }

  void add_band(const MapStack::Band& band, bool has_system) {
    const float hole = NAN;
    int variable = 0;
    check(nc_def_var(id_, band.name.c_str(), NC_FLOAT, 2, dimensions_.data(), &variable));
    check(nc_def_var_deflate(id_, variable, 1, 1, 1));
    check(nc_def_var_fill(id_, variable, NC_FILL, &hole));
    describe(variable, {{"long_name", band.meaning}, {"units", band.unit}});
    if (has_system) describe(variable, {{"grid_mapping", "crs"}});
    check(nc_put_var_float(id_, variable, band.values.data()));
  }

  void finish() const { check(nc_sync(id_)); }

 private:
  void describe(int variable, const std::vector<std::pair<std::string, std::string>>& texts) const {
    for (const auto& [name, text] : texts) {
      check(nc_put_att_text(id_, variable, name.c_str(), text.size(), text.data()));
    }
  }

  static void check(int status) {
    if (status != NC_NOERR) fail("{}", nc_strerror(status));
  }

  int id_ = -1;
  /// Those of y and x.
  std::array<int, 2> dimensions_{};
};

}  // namespace

void write_netcdf(const std::filesystem::path& file, const MapStack& maps) {
  NetcdfWriter writer(file);
  writer.add_axis(maps, 0);
  writer.add_axis(maps, 1);
  if (!maps.wkt.empty()) writer.add_system(maps);
  for (const MapStack::Band& band : maps.bands) writer.add_band(band, !maps.wkt.empty());
  writer.finish();
}

}  // namespace hugoniot
