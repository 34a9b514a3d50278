#pragma once

#include "case/scope.hpp"
#include "data/raster.hpp"

namespace hugoniot {

/// Returns what a table such as `{ file = "bed.tif" }` asks for, within the case's domain.
RasterRequest raster_request(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                             const Case& spec);

/// Reads the rasters that a case names, each as finely as the mesh may need it.
class RasterLoader {
 public:
  /// `start` is the date of t = 0, if a series has one.
  RasterLoader(Scope& scope, std::filesystem::path folder, Case& spec, std::optional<double> start)
      : scope_(scope), folder_(std::move(folder)), spec_(spec), start_(start) {}

  /// Appends the mosaic of one raster, or of a list of them. `index` is that of its node.
  void append(const Entry& rasters, int index, std::vector<double>& all);

 private:
  void add_tiles(const Entry& table, RasterRequest request, Mosaic& mosaic);
  void settle_times(const RasterFile& raster, RasterRequest& request);
  void set_outside(const Entry& value, bool is_bed, Mosaic& mosaic);
  void check_cover(const Entry& rasters, const MosaicView& mosaic) const;

  Scope& scope_;
  std::filesystem::path folder_;
  Case& spec_;
  std::optional<double> start_;
};

}  // namespace hugoniot
