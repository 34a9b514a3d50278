// Detects slowly moving shocks. Such a shock sheds entropy waves whenever its discrete profile
// changes from one subcell to the next, and they remain as a sawtooth where the gas comes to rest.
#pragma once

#include "kernels/core/parts.hpp"
#include "kernels/dg/element.hpp"

namespace hugoniot::dg {

/// Returns whether a slow shock crosses a line of the element or of its two neighbours: the flow is
/// compressed, and the speed of the waves that converge most changes its sign.
template <class Layout>
bool crosses_slow_shock(const StageArguments& stage, const Patch& patch, const Coordinates& first,
                        int axis, int line) {
  using Physics = typename Layout::Physics;
  // A scalar has no second family of waves to shed.
  if constexpr (Physics::unknowns == 1 || !HasWaveSpeeds<typename Physics::Equation>) {
    return false;
  } else {
    const Physics physics(stage.context.parameters);
    const auto speeds_beyond = [&](int side) {
      constexpr int edge = Layout::nodes;
      const int depth = Layout::is_at_jump(patch, first, side, edge) ? 0 : edge;
      const int along = side % 2 * (edge - 1) + outwards(side) * depth;
      const Address at = Layout::locate(patch, first + Element<Layout>::on_line(axis, along, line));
      return physics.wave_speeds(physics.derive(Layout::view(stage.base).load(at)), axis);
    };
    const auto below = speeds_beyond(side_of(axis, false));
    const auto above = speeds_beyond(side_of(axis, true));
    const auto of_fastest = below.fastest - above.fastest;
    const auto of_slowest = below.slowest - above.slowest;
    // This excludes contacts, where one speed falls as much as the other rises.
    if (4 * (of_fastest + of_slowest) <= max(of_fastest, of_slowest)) return false;
    return (of_fastest >= of_slowest && below.fastest > 0 && above.fastest < 0) ||
           (of_slowest >= of_fastest && below.slowest > 0 && above.slowest < 0);
  }
}

}  // namespace hugoniot::dg
