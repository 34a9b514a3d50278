#pragma once

#include <optional>

namespace hugoniot {

/// How values become colours. Without its ends, the scale follows the values.
struct ColourScale {
  std::optional<double> low{};
  std::optional<double> high{};
  bool is_logarithmic = false;
  /// If present, the colours diverge from this value, which lies between the ends.
  std::optional<double> middle{};
};

}  // namespace hugoniot
