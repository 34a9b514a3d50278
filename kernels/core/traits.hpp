// What the library has found out about an equation for one case. See `src/analysis`.
#pragma once

#include "kernels/core/launch.hpp"
#include "kernels/geometry/cartesian.hpp"

namespace hugoniot {

/// The terms that a case gives shallow water. With a flag, there is a function of a `Place` too.
struct PlainWater {
  /// `manning`, `rain`, `infiltration` and `coriolis`.
  static constexpr bool has_manning = false;
  static constexpr bool has_rain = false;
  static constexpr bool has_coriolis = false;
  /// `stress` and `pressure`, which are divided by the water's density.
  static constexpr bool has_stress = false;
  static constexpr bool has_pressure = false;
  static constexpr bool turns_with_earth = false;
  static constexpr bool has_levees = false;
  /// A bed above this height stands for a wall, and gets no rain.
  static constexpr double wall_height = 1e300;
};

/// The defaults. A program's traits derive from this struct, and hide the members that differ.
struct DefaultTraits {
  using Geometry = Cartesian;
  /// A bit for each side that is a curved wall; see `GhostCell::with_slopes`.
  static constexpr unsigned curved_walls = 0;
  /// The primitives that obey a maximum principle, and so must stay within their `Ranges`.
  static constexpr Bits bounded = 0;
  /// The number of groups of tracers whose sum may be constant, and the mask of each group.
  static constexpr int fraction_groups = 0;
  static constexpr Bits fractions(int /*group*/) { return 0; }
  /// Whether the flux has an inflection point.
  static constexpr bool is_nonconvex = false;
  /// Whether a wave between two states can be much faster than in either.
  static constexpr bool speed_peaks = false;
  /// Whether a gas has nonzero gravity, which finite volumes treat in a well-balanced way.
  static constexpr bool has_gravity = false;
  /// Whether that gravity differs from cell to cell. The traits then have a function
  /// `double potential(const Place&)`.
  static constexpr bool has_potential = false;
  /// Whether finite volumes of order 5 hold the values at the cells' centres, and not the averages.
  static constexpr bool has_central_values = false;
  /// Whether the domain has a solid; see `kernels/solid`.
  static constexpr bool has_solid = false;
  /// The method's limit on the step by diffusion, as a multiple of that of finite volumes.
  static constexpr double diffusion_weight = 1;
  /// Whether each cell integrates the source by itself, in a pass after the sweep.
  static constexpr bool integrates_source = false;
  /// Whether packed shallow water stores the rise of its surface above `sea_level`.
  static constexpr bool packs_surface = false;
  static constexpr double sea_level = 0;
  /// The running maxima of water's depth, and of its surface, which is packed likewise.
  static constexpr Bits maxima_of_depth = 0;
  static constexpr Bits maxima_of_surface = 0;
  /// Whether the running maxima end with those of `kernels/sampling/hazard.hpp`.
  static constexpr bool has_hazard = false;
  using Water = PlainWater;
  /// Whether an unknown plus `level_share` times each field is constant at rest, as depth plus bed
  /// is in a lake. Fields are numbered as in a state.
  static constexpr bool has_levels = false;
  static constexpr double level_share(int /*unknown*/, int /*field*/) { return 0; }
};

}  // namespace hugoniot
