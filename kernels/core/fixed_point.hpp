#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot {

/// A fixed-point number in two signed words, whose sums do not depend on the order of the terms. It
/// holds up to 2^33 in steps of 2^-70, from up to 2^23 terms.
struct FixedPoint {
  static constexpr double high_unit = 0x1p-30;
  static constexpr double low_unit = 0x1p-70;

  Bits high = 0;
  Bits low = 0;

  /// Converts a value. Returns zero if it is out of range, which happens in no accepted step.
  static FixedPoint of(double value) {
    const bool is_in_range = value > -0x1p32 && value < 0x1p32;
    if (!is_in_range) return {};
    const auto high = static_cast<Index>(value / high_unit);
    const auto low = static_cast<Index>((value - static_cast<double>(high) * high_unit) / low_unit);
    return {static_cast<Bits>(high), static_cast<Bits>(low)};
  }

  double value() const {
    return static_cast<double>(static_cast<Index>(high)) * high_unit +
           static_cast<double>(static_cast<Index>(low)) * low_unit;
  }

  void add(const FixedPoint& other) {
    high += other.high;
    low += other.low;
  }
};

}  // namespace hugoniot
