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

/// Returns that state for a `GhostCell`. Fields are only extrapolated. If a layer at the side is so
/// thin that a positive primitive or a field would change by half, it returns the mirror image.
template <class Cell, class State = typename Cell::State>
State smooth_ghost(const Cell& ghost) {
  using Physics = typename Cell::Physics;
  using Real = typename Cell::Real;
  constexpr int points = min(5, Cell::Layout::edge);
  const GradientTerms<Physics> terms(ghost.context().parameters);
  const State own = terms.primitives(ghost.inwards(ghost.depth() - 1));
  const State mirrored = ghost.now().q;
  const State image = terms.primitives(mirrored);
  const double x = ghost.depth() - 0.5;
  // Both sums are relative to the mirror pair, so that a constant stays exact.
  State change{};
  State of_fields{};
  HUGONIOT_ROLLED
  for (int i = 0; i < points; ++i) {
    Cell layer = ghost;
    layer.at[ghost.side / 2] += outwards(ghost.side) * (i + 1 - ghost.depth());
    const State p = terms.primitives(ghost.inwards(i)) - own;
    const State q = terms.primitives(layer.now().q) - image;
    const Vector<double, 3> on_side = lagrange_jet<points>(i, -0.5);
    const State beyond = Real(lagrange_weight<points>(i, -0.5 - x)) * p;
    change = change + (beyond + Real(on_side[0]) * (q - p) + Real(x * on_side[1]) * (q + p));
    of_fields = of_fields + beyond;
  }
  change = Physics::with_unknowns(of_fields, change);
  constexpr Bits positive = Physics::primitive_components().positive;
  for (int k = 0; k < State::size; ++k) {
    const bool has_scale = k >= Physics::unknowns || Components::has(positive, k);
    if (has_scale && 2 * fabs(change[k]) > fabs(own[k])) return mirrored;
  }
  return terms.physics.from_primitives(image + change);
}

}  // namespace hugoniot
