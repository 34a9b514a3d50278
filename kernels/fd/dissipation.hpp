// The strength of the Kreiss-Oliger dissipation in a patch.
#pragma once

#include "kernels/core/arguments.hpp"

namespace hugoniot::fd {

/// The interpolation at a level jump amplifies the shortest waves, most of all those that cross it
/// obliquely. They grow at a dissipation of 0.2 and decay at 0.3, so this leaves a margin.
/// Waves have it near the domain's sides too; see `side_dissipation.hpp`.
constexpr double raised_dissipation() { return 0.6; }

template <class Layout>
double dissipation_in(const LineArguments& arguments, const Patch& patch) {
  const Grid& grid = arguments.stage.context.grid;
  bool has_jump = false;
  for (int side = 0; side < 2 * Layout::dim; ++side) {
    const bool is_outer = !grid.is_periodic[side / 2] && Layout::is_at_side(grid, patch, side);
    has_jump |= (patch.ends >> side & 1U) != 0 && !is_outer;
  }
  return max(arguments.dissipation, has_jump ? raised_dissipation() : 0);
}

}  // namespace hugoniot::fd
