// Tests for the cells in which a sharp reconstruction would go wrong, and a safer one is used.
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot::fv {

/// A cheap test that spares most cells the shock sensor. The first variable is a density or a
/// depth.
bool may_be_in_shock(const auto& at) { return 5 * fabs(at(1)[0] - at(-1)[0]) > fabs(at(0)[0]); }

/// Returns the mask of the positive and non-negative unknowns, if a system reconstructs them
/// directly. The equation is likely to divide by them, as for a velocity.
template <class Physics>
constexpr Bits divisors_of() {
  using Equation = typename Physics::Equation;
  constexpr Components all = Components{}.with(Equation::unknowns, Physics::vector_dim);
  const bool is_plain = !HasPrimitives<Equation> && !HasReconstructed<Equation>;
  return (is_plain && Physics::unknowns > 1) || Physics::Traits::has_levels
             ? all.positive | all.non_negative
             : 0;
}

/// Returns whether a divisor changes so much towards a face that the ratios there could blow up.
template <class Physics, class State>
bool is_near_vacuum(const Physics& physics, const State& centre, const State& change) {
  using Real = typename Physics::Real;
  constexpr Bits divisors = divisors_of<Physics>();
  const State mean = physics.from_reconstructed(centre, 2);
  const State edge = physics.from_reconstructed(centre + change, 2);
  bool is_near = false;
  for (int k = 0; k < Physics::unknowns; ++k) {
    if (Components::has(divisors, k)) is_near |= fabs(edge[k] - mean[k]) > Real(0.25) * mean[k];
  }
  return is_near;
}

}  // namespace hugoniot::fv
