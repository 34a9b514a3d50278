#pragma once

#include <algorithm>

#include "io/canvas.hpp"

namespace hugoniot {

struct Roofline {
  struct Mark {
    std::string label;
    /// The arithmetic intensity in flops per byte, and the performance in flops per second.
    double intensity;
    double flops;
  };

  double bytes_per_second;
  double flops;
  std::vector<Mark> marks;

  double ceiling_at(double intensity) const {
    return std::min(intensity * bytes_per_second, flops);
  }
};

/// Draws the roofline and its marks on logarithmic axes.
Canvas roofline_plot(const std::string& title, const Roofline& roofline);

}  // namespace hugoniot
