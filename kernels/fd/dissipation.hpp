// The strength of the Kreiss-Oliger dissipation in a patch.
#pragma once

#include "kernels/core/arguments.hpp"

namespace hugoniot::fd {

/// The interpolation at a level jump amplifies the shortest waves, most of all those that cross it
/// obliquely. They grow at a dissipation of 0.2 and decay at 0.3, so this leaves a margin.
constexpr double least_dissipation_at_jumps() { return 0.6; }

template <class Layout>
double dissipation_in(const LineArguments& arguments, const Patch& patch) {
  const Grid& grid = arguments.stage.context.grid;
  bool has_jump = false;
  for (int side = 0; side < 2 * Layout::dim; ++side) {
    const int axis = side / 2;
    const int last = (grid.cells[axis] << patch.level) - Layout::edge;
    const bool is_outer = !grid.is_periodic[axis] && patch.first_cell[axis] == side % 2 * last;
    has_jump |= (patch.ends >> side & 1U) != 0 && !is_outer;
  }
  return max(arguments.dissipation, has_jump ? least_dissipation_at_jumps() : 0);
}

}  // namespace hugoniot::fd
