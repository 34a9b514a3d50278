#pragma once

#include "data/raster.hpp"

namespace hugoniot {

/// Some nodes along an axis of a raster, in increasing order of the domain's coordinate.
struct RasterAxis {
  /// The domain's axis.
  int along = 0;
  std::vector<double> nodes;
  /// The index of each node in the file.
  std::vector<std::size_t> indices;
  /// The ends of the stretch that the raster covers.
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;

  std::size_t size() const { return nodes.size(); }
  double mean_spacing() const {
    return (nodes.back() - nodes.front()) / static_cast<double>(size() - 1);
  }
  /// Returns every so-manyth node, and the last.
  RasterAxis thinned(std::size_t step) const;
};

/// Returns the nodes of one of the file's axes that the request needs. Longitudes are shifted by
/// whole turns, so a raster may reach into the domain from both ends, and gives two stretches then.
std::vector<RasterAxis> needed_stretches(const RasterFile& raster, const RasterRequest& request,
                                         int in_file);

}  // namespace hugoniot
