// Sommerfeld's condition at radiative sides. With n open dimensions, it gives each unknown
//
//     dq/dt = -c (dq/dr + (n - 1) (q - q_far) / (2 r)).
//
// Applying it only to the unknowns with second derivatives would let noise grow where a medium
// flows in.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fd/second_order.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot::fd {

/// Redoes a stage in the last cells before those sides. An item is a cell at a side of a patch.
template <class Layout, class Problem>
struct Radiate : EachItem<Radiate<Layout, Problem>, PaddedStageArguments> {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  static constexpr int sides = 2 * Layout::dim;

  static void apply(const PaddedStageArguments& stage, Index item) {
    const Padded& padded = stage.padded;
    const Index row = item / (sides * Layout::face_cells);
    const Patch& patch = padded.context.patches[row];
    const int side = static_cast<int>(item / Layout::face_cells % sides);
    if (padded.is_idle() || !radiates(padded, patch, side)) return;
    Coordinates at = SlabShape{Layout::dim, Layout::edge, 1}.cell(
        side, static_cast<int>(item % Layout::face_cells));
    at[side / 2] -= outwards(side);
    // A cell at several sides is left to the first.
    for (int other = 0; other < side; ++other) {
      if (radiates(padded, patch, other) && at[other / 2] == other % 2 * (Layout::edge - 1)) return;
    }
    redo(stage, row, at, side / 2);
  }

  static bool radiates(const Padded& padded, const Patch& patch, int side) {
    return Components::has(padded.sides.radiative, side) && padded.around(patch).ends_at(side);
  }

  static void redo(const PaddedStageArguments& stage, Index row, const Coordinates& at, int axis) {
    const Context& context = stage.padded.context;
    const Physics physics(context.parameters);
    const Stencils<Layout, Real> d(stage.padded, row, at);
    const State q = d.template state<State>();
    const Ray ray = ray_through(stage.padded, context.patches[row], at);
    const State speeds = speeds_along(physics, physics.derive(q), ray, axis);
    const State excess = q - far_state(context, ray);
    State slope{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      Real sum = Real(ray.falloff) * excess[k];
      for (int each = 0; each < Layout::dim; ++each) sum += Real(ray.way[each]) * d(k, each);
      slope[k] = -speeds[k] * sum;
    }
    const Address position = context.patches[row].start + Layout::offset(at);
    Layout::view(stage.output)
        .store_unknowns(position, physics.project(advanced<Layout>(stage, position, slope)));
  }

  struct Ray {
    Point<Layout::dim> x;
    /// The unit vector away from the waves' origin, and the distance from it.
    Point<Layout::dim> way;
    double r;
    double falloff;
  };

  /// Returns each unknown's speed in the medium, plus that of its advection along the ray.
  static State speeds_along(const Physics& physics, const auto& cell, const Ray& ray, int axis) {
    using Equation = typename Physics::Equation;
    State speeds{};
    for (Real& speed : speeds.values) speed = physics.speed_in_medium(cell, axis);
    if constexpr (HasOutgoingSpeeds<Equation>) speeds = physics.equation.outgoing_speeds(cell);
    if constexpr (HasAdvection<Equation>) {
      for (int each = 0; each < Layout::dim; ++each) {
        speeds = speeds + Real(ray.way[each]) * physics.equation.advection(cell, each);
      }
    }
    // Nothing leaves against a faster flow.
    for (Real& speed : speeds.values) speed = max(speed, Real(0));
    return speeds;
  }

  /// Returns the limit of [initial] along the ray, or where it has none, its value in the cell.
  static State far_state(const Context& context, const Ray& ray) {
    const auto at = [&](double distances) {
      const Place place =
          Place::at(ray.x + distances * ray.r * ray.way, 0, context.parameters.constants);
      return state_in_double<Physics>(Problem::initial(place), context.parameters, {});
    };
    auto here = at(0);
    const auto far = at(1e6);
    const auto farther = at(1e12);
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (fabs(farther[k] - far[k]) <= 1e-3 * fabs(far[k] - here[k])) here[k] = farther[k];
    }
    return rounded<Real>(here);
  }

  /// Along an axis with one radiative side, waves come from the other side. With two, they come
  /// from the middle.
  static Ray ray_through(const Padded& padded, const Patch& patch, const Coordinates& at) {
    const Grid& grid = padded.context.grid;
    const Point<Layout::dim> centre = Layout::centre(grid, patch, at);
    Point<Layout::dim> x = centre;
    double square = 0;
    int open_axes = 0;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int lower = Components::has(padded.sides.radiative, side_of(axis, false)) ? 1 : 0;
      const int upper = Components::has(padded.sides.radiative, side_of(axis, true)) ? 1 : 0;
      const double origin =
          grid.uniform_coordinate(axis, 0.5 * (1 + lower - upper) * grid.cells[axis], 0);
      x[axis] = max(lower, upper) * (x[axis] - origin);
      square += x[axis] * x[axis];
      open_axes += max(lower, upper);
    }
    const double r = sqrt(square);
    return {centre, 1 / r * x, r, (open_axes - 1) / (2 * r)};
  }
};

}  // namespace hugoniot::fd
