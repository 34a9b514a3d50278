// Line plots and colour plots with axes. They do not depend on meshes.
#pragma once

#include <string>
#include <vector>

#include "io/canvas.hpp"

namespace hugoniot {

struct Interval {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
};

/// The most pixels that a plot has along an axis; more values than that are not seen.
inline constexpr int plot_pixels = 768;

/// Rows of values, from low y to high.
struct Raster {
  int columns = 0;
  std::vector<double> values;
  /// An optional label for each value. A line is drawn between different labels.
  std::vector<long long> regions;
};

/// Plots a raster in colour, keeping the proportions of x and y.
Canvas colour_plot(const std::string& title, Interval x, Interval y, const Raster& raster);

/// Plots values that each cover an equal part of x.
Canvas line_plot(const std::string& title, Interval x, const std::vector<double>& values);

}  // namespace hugoniot
