#pragma once

namespace hugoniot {

inline constexpr int max_unknowns = 64;

/// What the states of a case span. See `kernels/core/traits.hpp`.
struct Ranges {
  /// Below 1 where the given values vary by little beside their size, as at a weak shock. What
  /// counts as a front shrinks with it.
  double front_scale = 1;
  /// Of the primitives that are bounded.
  double lowest[max_unknowns];
  double highest[max_unknowns];
  /// The size of each unknown in the states that the case gives.
  double magnitude[max_unknowns];
  /// Along each axis, of the waves between those states.
  double peak_speed[3];
};

}  // namespace hugoniot
