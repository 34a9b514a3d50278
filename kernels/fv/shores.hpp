// Reconstruction at a wet-dry front. Every order above 1 takes limited linear slopes there, which
// the equation then adjusts.
#pragma once

#include "kernels/fv/reconstruction.hpp"

namespace hugoniot::fv {

/// Returns whether `at(0)` is at a shore. The test reads only variables that all orders have.
bool is_at_shore(const auto& physics, const auto& at) {
  return physics.equation.is_at_shore(at(-1), at(0), at(1));
}

/// Returns the face states for a shore if the cell is at one, and otherwise those already `found`.
template <class Reconstruction, class Physics, class Sample>
Edges<Sample> edges_at_shore(const Physics& physics, const auto& at, const Edges<Sample>& found,
                             int axis) {
  using Real = typename Physics::Real;
  constexpr bool is_linear = Reconstruction::reach == 2;
  const Sample below = Reconstruction::primitives(physics, at(-1));
  const Sample centre = Reconstruction::primitives(physics, at(0));
  const Sample above = Reconstruction::primitives(physics, at(1));
  Sample change = Real(0.5) * (found.upper - found.lower);
  HUGONIOT_UNROLL_ALL
  for (int k = 0; !is_linear && k < Sample::size; ++k) {
    change[k] = Minmod::half_slope(centre[k] - below[k], above[k] - centre[k]);
  }
  change = physics.equation.slopes_at_shore(below, centre, above, change, axis);
  const auto sample = [&](const Sample& values) {
    if constexpr (is_linear) return values;
    return Reconstruction::sample(physics, physics.from_reconstructed(values, 2));
  };
  Edges<Sample> edges = found;
  const bool is_there = is_at_shore(physics, at);
  replace_if(is_there, edges.lower, [&] { return sample(centre - change); });
  replace_if(is_there, edges.upper, [&] { return sample(centre + change); });
  return edges;
}

}  // namespace hugoniot::fv
