// What the library has found out about an equation for one case. See `src/analysis`.
#pragma once

#include "kernels/core/launch.hpp"
#include "kernels/geometry/cartesian.hpp"

namespace hugoniot {

/// A program's own traits derive from these, and hide those that differ.
struct DefaultTraits {
  using Geometry = Cartesian;
  /// The primitives that obey a maximum principle, and so must stay within their `Ranges`.
  static constexpr Bits bounded = 0;
  /// Groups of tracers whose sum may be a constant.
  static constexpr int fraction_groups = 0;
  static constexpr Bits fractions(int /*group*/) { return 0; }
  /// Whether the flux has an inflection point.
  static constexpr bool is_nonconvex = false;
  /// Whether a wave between two states can be much faster than in either.
  static constexpr bool speed_peaks = false;
  /// Whether finite volumes balance a gas's gravity, which then is not zero.
  static constexpr bool has_gravity = false;
  /// Whether each cell integrates the source by itself, in a pass after the sweep.
  static constexpr bool integrates_source = false;
  /// Whether a packed state of shallow water holds its rise above the sea at this level.
  static constexpr bool packs_surface = false;
  static constexpr double sea_level = 0;
  /// At rest, an unknown plus these shares of the fields is level, as depth plus bed is in a lake.
  /// Fields are numbered as in a state.
  static constexpr bool has_levels = false;
  static constexpr double level_share(int /*unknown*/, int /*field*/) { return 0; }
};

}  // namespace hugoniot
