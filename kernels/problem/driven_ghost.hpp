// The ghost cells of finite differences at a side that holds a wave's value to a signal.
//
// The ghost is the mirror image plus an offset b(t), which is right only at the side itself.
// Central differences would ring at the kink there. Both the ghost and the image obey q_t + A q_s =
// 0, so their difference at the distance s outside does too (the inverse Lax-Wendroff procedure):
//
//     b - s A^-1 b_t + s^2 / 2 A^-2 b_tt
#pragma once

#include "kernels/numerics/lagrange.hpp"

namespace hugoniot {

/// Returns the last two terms for a `GhostCell`, where `image(time)` is its state without them
/// from the `start` of the run on.
template <class Cell, class State = typename Cell::State>
State signal_beyond(const Cell& ghost, double start, double time, const auto& image) {
  using Real = typename Cell::Real;
  const typename Cell::Physics physics(ghost.context().parameters);
  const int axis = ghost.side / 2;
  const State now = image(time);
  const auto cell = physics.derive(now);
  const double width = ghost.context().grid.spacing[axis] * power_of_two(-ghost.patch.level);
  // The samples lie in the past if they can, since a series may end with the run.
  const double apart = width / (2 * physics.max_speed(cell, axis));
  const double first = max(time - 2 * apart, start);
  State rate{};
  State curvature{};
  HUGONIOT_ROLLED
  for (int i = 0; i < 3; ++i) {
    const Vector<double, 3> weights = lagrange_jet<3>(i, (time - first) / apart);
    const State change = image(first + i * apart) - now;
    rate = rate + Real(weights[1]) * change;
    curvature = curvature + Real(weights[2]) * change;
  }
  const auto outwards_in_time = [&](const State& change) {
    const auto distance = static_cast<Real>(outwards(ghost.side) * (ghost.depth() - 0.5) * width);
    return Cell::Physics::with_unknowns(
        {}, -distance / Real(apart) * physics.equation.invert_product(cell, change, axis));
  };
  return outwards_in_time(rate + Real(0.5) * outwards_in_time(curvature));
}

}  // namespace hugoniot
