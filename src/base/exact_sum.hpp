#pragma once

#include <array>
#include <cstdint>

namespace hugoniot {

/// Adds doubles without rounding, so that the result does not depend on their order.
class ExactSum {
 public:
  void add(double term);

  /// Replaces the sum by that of all ranks' terms. Collective.
  void merge_ranks();

  /// Returns the sum, to within one unit in the last place.
  double value() const;
  /// Returns the sum of all ranks' terms. Collective.
  double of_all_ranks() const {
    ExactSum all = *this;
    all.merge_ranks();
    return all.value();
  }

 private:
  static constexpr int digit_bits = 32;
  /// The place value of the last bit of the smallest subnormal's 53-bit mantissa.
  static constexpr int lowest_exponent = -1126;

  void carry();

  /// A fixed-point number that spans every double. Each digit has room for 2^31 terms' carries.
  std::array<std::int64_t, 70> digits_{};
  int terms_since_carry_ = 0;
  double non_finite_ = 0;
};

}  // namespace hugoniot
