// Carries the running maxima of water's depth and surface to a cell with another bed.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/sampling/hazard.hpp"

namespace hugoniot::amr {

/// Returns the greatest depth that the cell `to` has had, given that of the cell `from` around or
/// within it. Water that was deeper than the step between their beds had one level, and so has a
/// sea beside dry land. A thinner layer follows the bed.
template <int Bed, class State, class Real>
Real greatest_depth(Real of_source, const State& from, const State& to) {
  const Real drop = from[Bed] - to[Bed];
  const bool is_level = of_source >= fabs(drop) || (from[0] > 0 && to[0] <= 0);
  return max(to[0], of_source + (is_level ? drop : to[0] - from[0]));
}

/// Returns the values that the cell `to` inherits from the cell `source` of another level.
template <class Layout, class Record, class State>
auto inherited(const Record& source, int cell, const State& to) {
  using Traits = typename Layout::Physics::Traits;
  auto values = source.load_carried(cell);
  if constexpr ((Traits::maxima_of_depth | Traits::maxima_of_surface) != 0) {
    constexpr int bed = Layout::Physics::Equation::bed;
    const State from = source.load(cell);
    for (int k = 0; k < Layout::maxima; ++k) {
      if ((Traits::maxima_of_depth >> k & 1U) != 0) {
        values[k] = greatest_depth<bed>(values[k], from, to);
      } else if ((Traits::maxima_of_surface >> k & 1U) != 0) {
        values[k] = greatest_depth<bed>(values[k] - from[bed], from, to) + to[bed];
      }
    }
  }
  if constexpr (Traits::has_hazard) {
    // The host keeps the maps of the old level. Only the change of the depth so far goes on.
    auto* maps = &values[Layout::maxima - hazard::count];
    for (int k = 0; k < hazard::first_depth; ++k) maps[k] = hazard::no_maximum;
    auto& first = maps[hazard::first_depth];
    if (first >= 0) first = to[0] - min(source.load(cell)[0] - first, to[0]);
  }
  return values;
}

}  // namespace hugoniot::amr
