// Line plots and colour plots with axes. They do not depend on meshes.
#pragma once

#include <string>
#include <vector>

#include "case/colour_scale.hpp"
#include "io/canvas.hpp"

namespace hugoniot {

struct Interval {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
};

/// The most pixels that a plot has along an axis; more values than that are not seen.
inline constexpr int plot_pixels = 768;

struct PlotAxis {
  Interval range;
  std::string label;
  /// The length of a unit, by which a colour plot keeps its proportions.
  double unit = 1;
  /// Whether equal distances stand for equal ratios.
  bool is_logarithmic = false;
};

/// Rows of values, from low y to high.
struct Raster {
  int columns = 0;
  std::vector<double> values;
  /// An optional label for each value. A line is drawn between different labels.
  std::vector<long long> regions{};
  /// An optional flag for each value that is left out.
  std::vector<bool> blank{};
  /// An optional height of dry land for each value, or NaN. Land is drawn as shaded relief.
  std::vector<double> land{};
  /// An optional flag for each value that lies within a solid, which is drawn in grey.
  std::vector<bool> solid{};

  bool shows(std::size_t n) const { return blank.empty() || !blank[n]; }
};

/// Returns the distance from `centre` within which that share of the shown values lie; 0 for none.
double quantile_of(const Raster& raster, double share, double centre = 0);

/// Returns the width and the height in pixels of the area of a colour plot.
std::array<int, 2> pixels_of_plot(const PlotAxis& x, const PlotAxis& y);

/// Plots a raster in colour, keeping the proportions of x and y.
Canvas colour_plot(const std::string& title, const PlotAxis& x, const PlotAxis& y,
                   const Raster& raster, const ColourScale& scale);

/// Plots one row of values that each cover an equal part of x.
Canvas line_plot(const std::string& title, const PlotAxis& x, const Raster& row,
                 const ColourScale& scale);

}  // namespace hugoniot
