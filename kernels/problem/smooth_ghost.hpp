// The ghost cells of fourth-order gradients at a side whose rule mirrors the interior.
//
// A mirror image fixes the value or the slope at the side, but it also makes the curvature or the
// third derivative jump. So the ghost continues the interior's polynomial P instead, and takes only
// the jumps of value and slope from the image's polynomial Q. At the distance x from the side:
//
//     w(-x) = P(-x) + (Q(0) - P(0)) + x (Q'(0) + P'(0))
#pragma once

#include "kernels/numerics/gradient_flux.hpp"
#include "kernels/numerics/lagrange.hpp"

namespace hugoniot {

/// Returns whether a jump in the slopes changes the flux through the side. If it does not, as at an
/// isothermal wall, the rule says nothing about those slopes.
template <class Terms, class State>
bool changes_flux(const Terms& terms, const State& w, const State& kink, int axis) {
  using Real = typename Terms::Real;
  const auto size_of_flux = [&](const State& slope) {
    typename Terms::Gradient gradient{};
    gradient[axis] = slope;
    const auto flux = terms.flux(w, gradient, axis);
    Real sum = 0;
    for (int k = 0; k < flux.size; ++k) sum += fabs(flux[k]);
    return sum;
  };
  Real of_parts = 0;
  HUGONIOT_ROLLED
  for (int k = 0; k < State::size; ++k) {
    State part{};
    part[k] = kink[k];
    of_parts += size_of_flux(part);
  }
  return size_of_flux(kink) >= Real(1e-3) * of_parts;
}

/// Returns whether the cells at a side resolve the primitives in `chosen`: their highest difference
/// is small beside their variation. At the corner of a moving lid, it is not.
template <class State, int Points>
bool resolves(const Vector<State, Points>& w, Bits chosen, const State& scale) {
  Vector<State, Points> differences = w;
  for (int order = 1; order < Points; ++order) {
    for (int i = 0; i + order < Points; ++i) differences[i] = differences[i + 1] - differences[i];
  }
  double excess = 0;
  for (int k = 0; k < State::size; ++k) {
    if (!Components::has(chosen, k)) continue;
    double variation = 0;
    for (int i = 1; i < Points; ++i) variation += fabs(w[i][k] - w[i - 1][k]);
    excess += (fabs(differences[0][k]) - 0.05 * variation) / scale[k];
  }
  return excess <= 0;
}

/// Drops the changes of unresolved primitives. The positive ones count together, each relative to
/// its size, and so do the other unknowns. So noise in one that should be constant does not matter.
template <class Physics, class State, int Points>
State where_resolved(State change, const Vector<State, Points>& w) {
  constexpr Bits unknowns = ~Bits{0} >> (64 - Physics::unknowns);
  constexpr Bits positive = Physics::primitive_components().positive & unknowns;
  State scale;
  for (int k = 0; k < State::size; ++k) scale[k] = Components::has(positive, k) ? w[0][k] : 1;
  HUGONIOT_ROLLED
  for (int k = 0; k < State::size; ++k) {
    const Bits group = k >= Physics::unknowns         ? Bits{1} << k
                       : Components::has(positive, k) ? positive
                                                      : unknowns & ~positive;
    if (!resolves(w, group, scale)) change[k] = 0;
  }
  return change;
}

/// Returns that state for a `GhostCell`. Fields are only extrapolated. What the cells do not
/// resolve keeps its mirror image.
template <class Cell, class State = typename Cell::State>
State smooth_ghost(const Cell& ghost) {
  using Physics = typename Cell::Physics;
  using Real = typename Cell::Real;
  constexpr int points = min(5, Cell::Layout::edge);
  const GradientTerms<Physics> terms(ghost.context().parameters);
  const State own = terms.primitives(ghost.inwards(ghost.depth() - 1));
  const State image = terms.primitives(ghost.now().q);
  const double x = ghost.depth() - 0.5;
  Vector<State, points> w;
  // The sums are relative to the mirror pair, so that a constant stays exact.
  State beyond{};
  State inner{};
  State outer{};
  State kink{};
  HUGONIOT_ROLLED
  for (int i = 0; i < points; ++i) {
    Cell layer = ghost;
    layer.at[ghost.side / 2] += outwards(ghost.side) * (i + 1 - ghost.depth());
    w[i] = terms.primitives(ghost.inwards(i));
    const State p = w[i] - own;
    const State q = terms.primitives(layer.now().q) - image;
    const Vector<double, 3> on_side = lagrange_jet<points>(i, -0.5);
    beyond = beyond + Real(lagrange_weight<points>(i, -0.5 - x)) * p;
    inner = inner + Real(on_side[0]) * p;
    outer = outer + Real(on_side[0]) * q;
    kink = kink + Real(on_side[1]) * (q + p);
  }
  const State mean = Real(0.5) * ((own + inner) + (image + outer));
  if (!changes_flux(terms, mean, kink, ghost.side / 2)) kink = {};
  const State change = where_resolved<Physics>(
      Physics::with_unknowns(beyond, beyond + (outer - inner) + Real(x) * kink), w);
  // A state without mass has no primitives.
  const bool is_sound = !Physics::has_mass() || 2 * change[0] >= -fabs(own[0]);
  return terms.physics.from_primitives(is_sound ? image + change : image);
}

}  // namespace hugoniot
