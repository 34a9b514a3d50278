#pragma once

namespace hugoniot {

inline constexpr int max_unknowns = 64;

/// The ranges of the states that a case gives. See `kernels/core/traits.hpp`.
struct Ranges {
  /// The factor on the threshold that detects a front. It is below 1 if the given values vary
  /// little relative to their size, as at a weak shock.
  double front_scale = 1;
  /// The lower and upper bounds of the bounded primitives.
  double lowest[max_unknowns];
  double highest[max_unknowns];
  /// The size of each unknown in the states that the case gives.
  double magnitude[max_unknowns];
  /// The largest speed along each axis of the waves between those states.
  double peak_speed[3];
};

}  // namespace hugoniot
