// Riemann solvers that need only an equation's flux and wave speeds.
//
//   Rusanov (local Lax-Friedrichs), where a is the largest wave speed of the two states:
//     F = (F_L + F_R) / 2 - a (q_R - q_L) / 2
//   HLL (Harten, Lax and van Leer 1983), with the extreme wave speeds s_L <= 0 <= s_R:
//     F = (s_R F_L - s_L F_R + s_L s_R (q_R - q_L)) / (s_R - s_L)
//   Godunov, for a scalar law, by Osher's formula:
//     F = the minimum of f between q_L and q_R if q_L < q_R, and otherwise the maximum
//
// Mirrored states give a mirrored flux, bit for bit.
#pragma once

#include "kernels/fv/face.hpp"

namespace hugoniot::fv {

/// How much dissipation a solver applies. Order 2 overshoots at a shock if its half step smears
/// much more than its full step. So the half step drops up to half of its dissipation where the
/// wave speeds of the two sides differ. Smooth waves need all of it.
enum class Dissipation : unsigned char { full, less_at_shocks };

/// Returns the reduced dissipation speed, where the speeds of the two sides differ by `apart`.
template <Dissipation Share, class Real>
Real lessened(Real speed, Real apart) {
  if constexpr (Share == Dissipation::full) return speed;
  return speed - min(Real(0.5) * speed, 50 * fabs(apart));
}

/// What a solver's dissipation acts on: the jump of the state, or that of its levels (such as depth
/// plus bed), which is zero at rest. The jump of a non-negative unknown is then capped at the
/// amount that the giving side holds, as in a hydrostatic reconstruction.
enum class Smoothed : unsigned char { state, levels };

template <Smoothed What, class Physics, class Cell>
auto smoothed_jump(const Cell& left, const Cell& right) {
  constexpr Components all = Components{}.with(Physics::Equation::unknowns, Physics::vector_dim);
  const auto& below = Physics::state_of(left);
  const auto& above = Physics::state_of(right);
  auto jump = above - below;
  if constexpr (What == Smoothed::levels) {
    jump = Physics::with_levels(above, 1) - Physics::with_levels(below, 1);
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (!Components::has(all.positive | all.non_negative, k)) continue;
      jump[k] = min(above[k], max(-below[k], jump[k]));
    }
  }
  return jump;
}

/// Sets the flux of a gas's tracers to the mass flux times their upwind fraction (Larrouturou).
/// Otherwise they would spread at the speed of sound, and an inlet would let in too much of them.
template <class Physics, class State, class Cell>
State with_carried_tracers(State flux, const Cell& left, const Cell& right) {
  constexpr Bits tracers =
      Components{}.with(Physics::Equation::unknowns, Physics::vector_dim).tracers;
  if constexpr (tracers != 0 && SourceIsGravity<typename Physics::Equation>) {
    using Real = typename Physics::Real;
    const State& below = Physics::state_of(left);
    const State& above = Physics::state_of(right);
    const Real from_below = max(flux[0], Real(0)) / below[0];
    const Real from_above = min(flux[0], Real(0)) / above[0];
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (Components::has(tracers, k)) flux[k] = from_below * below[k] + from_above * above[k];
    }
  }
  return flux;
}

/// The local Lax-Friedrichs flux.
template <Dissipation Share, Smoothed What>
struct RusanovWith {
  /// Whether the flux is so cheap that a work-group gains nothing from sharing it.
  template <class Physics>
  static constexpr bool cheap = !two_sided<Physics>;
  static constexpr bool is_branch_free = true;

  template <class Physics, class Cell>
  static auto flux(const Physics& physics, const Cell& left, const Cell& right, int axis) {
    using Real = typename Physics::Real;
    const auto& equation = physics.equation;
    const Real of_left = physics.max_speed(left, axis);
    const Real of_right = physics.max_speed(right, axis);
    const Real speed = lessened<Share>(max(of_left, of_right), of_right - of_left);
    const auto jump = smoothed_jump<What, Physics>(left, right);
    auto f = equation.flux(left, axis) + equation.flux(right, axis);
    for (int k = 0; k < Physics::unknowns; ++k) f[k] = Real(0.5) * fma(-speed, jump[k], f[k]);
    return with_product(physics, with_carried_tracers<Physics>(f, left, right), left, right, axis,
                        0);
  }
};

/// The HLL flux, with Davis's estimate of the wave speeds.
template <Dissipation Share, Smoothed What>
struct HllWith {
  template <class Physics>
  static constexpr bool cheap = false;

  template <class Physics, class Cell>
  static auto flux(const Physics& physics, const Cell& left, const Cell& right, int axis) {
    using Real = typename Physics::Real;
    const auto of_left = physics.wave_speeds(left, axis);
    const auto of_right = physics.wave_speeds(right, axis);
    const Real slowest = min(min(of_left.slowest, of_right.slowest), Real(0));
    const Real fastest = max(max(of_left.fastest, of_right.fastest), Real(0));
    // Where no wave moves, this leaves the mean of the two fluxes.
    const Real inverse_width = fastest - slowest > Real(1e-30) ? 1 / (fastest - slowest) : Real(0);
    const Real bias = Real(-0.5) * (fastest + slowest) * inverse_width;
    const Real apart =
        fabs(of_right.slowest - of_left.slowest) + fabs(of_right.fastest - of_left.fastest);
    const Real diffusion =
        fastest * slowest * inverse_width * lessened<Share>(Real(1), apart * inverse_width);
    const auto jump = smoothed_jump<What, Physics>(left, right);
    const auto f_left = physics.equation.flux(left, axis);
    const auto f_right = physics.equation.flux(right, axis);
    auto f = Real(0.5) * (f_left + f_right);
    for (int k = 0; k < Physics::unknowns; ++k) {
      f[k] = fma(diffusion, jump[k], fma(bias, f_right[k] - f_left[k], f[k]));
    }
    return with_product(physics, with_carried_tracers<Physics>(f, left, right), left, right, axis,
                        bias);
  }
};

/// The solvers with full dissipation, which keep a first-order step admissible.
using Rusanov = RusanovWith<Dissipation::full, Smoothed::state>;
using Hll = HllWith<Dissipation::full, Smoothed::state>;

/// The Godunov flux of a scalar conservation law. The extremum in Osher's formula is found by
/// sampling the flux between the two states.
struct Godunov {
  template <class Physics>
  static constexpr bool cheap = false;

  template <class Physics, class Cell>
  static auto flux(const Physics& physics, const Cell& left, const Cell& right, int axis) {
    using Real = typename Physics::Real;
    const Real below = Physics::state_of(left)[0];
    const Real above = Physics::state_of(right)[0];
    // The flux at a state between the two, where -1 is the left state and 1 the right.
    const auto between = [&](Real at) {
      const Real u = Real(0.5) * ((below + above) + at * (above - below));
      return physics.equation.flux(physics.derive({u}), axis)[0];
    };
    const auto better = [&](Real a, Real b) { return below < above ? min(a, b) : max(a, b); };
    const Real first = physics.equation.flux(left, axis)[0];
    const Real last = physics.equation.flux(right, axis)[0];
    const Real middle = between(0);
    // A sonic point lies near the vertex of the parabola through those three fluxes.
    const Real curvature = 2 * ((first + last) - 2 * middle);
    const bool is_inside = fabs(first - last) < fabs(curvature);
    const Real vertex = is_inside ? (first - last) / (is_inside ? curvature : Real(1)) : Real(0);
    Real best = better(better(first, last), better(middle, between(vertex)));
    HUGONIOT_UNROLL
    for (int n = 1; Physics::Traits::is_nonconvex && n < 4; ++n) {
      best = better(best, better(between(Real(-0.25 * n)), between(Real(0.25 * n))));
    }
    return typename Physics::Flux{best};
  }
};

struct OwnSolver {
  static constexpr bool is_own = true;

  template <class Physics>
  static constexpr bool cheap = HasCheapRiemann<typename Physics::Equation>;

  template <class Physics, class Cell>
  static Face<Physics> flux(const Physics& physics, const Cell& left, const Cell& right, int axis) {
    const auto f = physics.equation.riemann(left, right, axis);
    if constexpr (two_sided<Physics>) {
      return {Physics::unknowns_of(f.left), Physics::unknowns_of(f.right)};
    } else {
      return Physics::unknowns_of(f);
    }
  }
};

template <class Solver>
concept IsOwnSolver = requires { requires Solver::is_own; };

}  // namespace hugoniot::fv
