#pragma once

#include <algorithm>

#include "io/canvas.hpp"

namespace hugoniot {

struct Roofline {
  struct Mark {
    std::string label;
    /// In flops a byte, and flops a second.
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

/// Both axes are logarithmic.
Canvas roofline_plot(const std::string& title, const Roofline& roofline);

}  // namespace hugoniot
