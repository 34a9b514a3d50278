// The linear reconstruction in a fitted cell. Its gradient is a least-squares fit to the neighbours
// that it shares a face with, and so never reaches through a wall.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/solid/frame.hpp"
#include "kernels/solid/table.hpp"

namespace hugoniot::solid {

template <class Layout>
class Profile {
 public:
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  static constexpr int dim = Layout::dim;
  using Direction = Vector<Real, dim>;
  using Gradient = Vector<State, dim>;

  /// `beyond(side)` returns the state of the neighbour there.
  Profile(const Physics& physics, const FittedCell& cell, const State& own, const auto& beyond)
      : q(own), w(physics.to_primitives(physics.derive(own))) {
    HUGONIOT_ROLLED
    for (int side = 0; side < 2 * dim; ++side) {
      const FittedFace& face = cell.faces[side];
      if (!face.has_neighbour()) continue;
      const State change = physics.to_primitives(physics.derive(beyond(side))) - w;
      for (int axis = 0; axis < dim; ++axis) {
        gradient[axis] = gradient[axis] + Real(face.weights[axis]) * change;
      }
      widen_range(change);
    }
    kept_ = kept_share();
    // Nothing behind a wall limits the slope.
    HUGONIOT_ROLLED
    for (int side = 0; side < 2 * dim; ++side) {
      const FittedFace& face = cell.faces[side];
      if (!face.has_neighbour()) widen_range(change_over(2 * way(face.centre)));
    }
  }

  static Direction way(const Point<3>& given) {
    Direction found{};
    for (int axis = 0; axis < dim; ++axis) found[axis] = static_cast<Real>(given[axis]);
    return found;
  }

  State change_over(const Direction& offset) const { return along(gradient, offset); }

  static State along(const Gradient& slopes, const Direction& offset) {
    State sum = offset[0] * slopes[0];
    for (int axis = 1; axis < dim; ++axis) sum = sum + offset[axis] * slopes[axis];
    return sum;
  }

  /// Returns the state at that offset from the centroid. As with the monotonised central limiter,
  /// neither it nor its mirror image may leave the neighbours' range.
  State at(const Physics& physics, const Direction& offset, bool limits) const {
    State change = change_over(offset);
    for (int k = 0; limits && k < State::size; ++k) {
      const Real room = min(highest_[k], -lowest_[k]);
      change[k] = kept_ * min(room, max(-room, change[k]));
    }
    State values = w + change;
    for (int k = 0; k < Physics::unknowns; ++k) values[k] = physics.within_bounds(k, values[k]);
    const State found = physics.from_primitives(values);
    return physics.is_physical(physics.derive(found)) ? found : q;
  }

  State q;
  State w;
  Gradient gradient{};

 private:
  void widen_range(const State& change) {
    for (int k = 0; k < State::size; ++k) {
      lowest_[k] = min(lowest_[k], change[k]);
      highest_[k] = max(highest_[k], change[k]);
    }
  }

  /// Flattens the profile in a shock, where a positive variable changes by a third or more.
  Real kept_share() const {
    constexpr Bits positive = Physics::primitive_components().positive;
    Real steepest = 0;
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (Components::has(positive, k)) steepest = max(steepest, (highest_[k] - lowest_[k]) / w[k]);
    }
    return min(Real(1), max(Real(0), 2 - 3 * steepest));
  }

  State lowest_{};
  State highest_{};
  Real kept_ = 1;
};

}  // namespace hugoniot::solid
