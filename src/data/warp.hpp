// Brings a raster from its own coordinate reference system into the domain's.
#pragma once

#include "data/projection.hpp"
#include "data/raster.hpp"

namespace hugoniot {

class Warp {
 public:
  /// Returns nothing if the raster's coordinates serve as they are. Throws InputError.
  static std::optional<Warp> between(const RasterFile& raster, const RasterRequest& request);

  /// Returns the request for the same part of the raster in its own coordinates.
  const RasterRequest& in_source() const { return in_source_; }

  /// Converts the coverage that the raster has in its own coordinates.
  Coverage in_domain(const Coverage& own) const;

  /// Interpolates tiles in the raster's coordinates at the centres of cells that cover `box`.
  Tile resampled(const Mosaic& source, const Rectangle& box, const CellSize& cells) const;

 private:
  Warp(const RasterRequest& request, const std::string& source, bool has_degrees);

  std::array<double, 2> to_source(double x, double y) const;
  std::array<double, 2> to_domain(double x, double y) const;
  void find_row(double y, const std::vector<double>& xs, std::array<double, 2>* places) const;

  RasterRequest request_;
  RasterRequest in_source_;
  MapTransform transform_;
  /// The middle of the request in each system. A longitude is taken within half a turn of it.
  std::array<double, 2> middle_{};
  std::array<double, 2> middle_in_source_{};
};

}  // namespace hugoniot
