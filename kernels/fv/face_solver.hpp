// The flux between the two states at a face: that of the Riemann solver, with what the equation
// adds at a step in its bed, against the carbuncle and at low Mach numbers.
#pragma once

#include "kernels/fv/riemann.hpp"

namespace hugoniot::fv {

/// Returns whether a shock may suffer the carbuncle instability. Rusanov and HLL smear shear
/// anyway, and a shock in 1D has no front to wrinkle.
template <class Physics, class Riemann>
constexpr bool may_form_carbuncle() {
  return IsOwnSolver<Riemann> && Physics::dim > 1;
}

/// `Reach` is that of the stage's reconstruction, and `IsLast` tells whether the stage ends a step.
template <class Physics, class Riemann, int Reach, bool IsLast>
class FaceSolver {
  using Equation = typename Physics::Equation;
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Cell = typename Physics::Cell;
  using Flux = typename Physics::Flux;

  static constexpr bool is_sharp = may_form_carbuncle<Physics, Riemann>();
  /// Whether shear stress is added against the carbuncle. A half step is too short to need it.
  static constexpr bool adds_shear = is_sharp && HasShockShear<Equation> && (IsLast || Reach > 1);
  /// Whether the dissipation is lessened at low Mach numbers. A first-order stage needs all of it.
  static constexpr bool is_for_all_speeds = is_sharp && HasLowMachFlux<Equation> && Reach > 1;

 public:
  static auto flux(const Physics& physics, const Cell& left, const Cell& right, int axis) {
    if constexpr (HasStepSolver<Equation> && IsOwnSolver<Riemann>) {
      const auto [from_left, from_right] =
          physics.equation.riemann_at_step(left, right, axis, adds_shear);
      return with_forces_at_step(
          physics, Face<Physics>{Physics::unknowns_of(from_left), Physics::unknowns_of(from_right)},
          left, right, axis);
    } else if constexpr (HasMeetAtFace<Equation>) {
      Cell from_left = left;
      Cell from_right = right;
      physics.equation.meet_at_face(from_left, from_right, axis);
      return with_forces_at_step(physics, solve(physics, from_left, from_right, axis), left, right,
                                 axis);
    } else {
      return solve(physics, left, right, axis);
    }
  }

 private:
  /// In an orbiting gas even a faint stress is a torque that moves it, so there the stress fades
  /// where the density jumps by less than a tenth.
  static Flux only_in_shocks(const State& shear, Real left, Real right) {
    if constexpr (!Physics::Traits::has_potential || !Physics::StateCurvature::matters()) {
      return Physics::unknowns_of(shear);
    }
    return min(Real(1), 20 * fabs(right - left) / (left + right)) * Physics::unknowns_of(shear);
  }

  static auto solve(const Physics& physics, const Cell& left, const Cell& right, int axis) {
    auto face = Riemann::flux(physics, left, right, axis);
    if constexpr (adds_shear) {
      face = shifted(face, only_in_shocks(physics.equation.shock_shear(left, right, axis),
                                          Physics::state_of(left)[0], Physics::state_of(right)[0]));
    }
    if constexpr (is_for_all_speeds) {
      face = shifted(face, Physics::unknowns_of(physics.equation.low_mach_flux(left, right, axis)));
    }
    return face;
  }

  template <class Solved>
  static Solved with_forces_at_step(const Physics& physics, const Solved& face, const Cell& left,
                                    const Cell& right, int axis) {
    if constexpr (HasForcesAtStep<Equation>) {
      State passing{};
      for (int k = 0; k < Flux::size; ++k) passing[k] = face.left[k];
      const auto forces =
          physics.equation.forces_at_step(left, right, passing, axis, Reach > 2 ? 5 : Reach);
      return {face.left + Physics::unknowns_of(forces.left),
              face.right + Physics::unknowns_of(forces.right)};
    } else {
      return face;
    }
  }
};

}  // namespace hugoniot::fv
