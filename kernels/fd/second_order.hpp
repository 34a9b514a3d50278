// One Runge-Kutta stage of an equation that is of second order in space:
//
//     dq/dt = time_derivative(q, Dq, DDq) - advection(q) . D_upwind q + dissipation
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fd/stencils.hpp"

namespace hugoniot::fd {

/// Returns a stage's result in a cell, from the time derivative of its input.
template <class Cells>
typename Cells::State advanced(const PaddedStageArguments& stage, Address at,
                               const typename Cells::State& slope) {
  using Real = typename Cells::Real;
  const auto base = Cells::view(stage.base).load(at);
  auto change = Real(stage.length * stage.padded.context.clock->step) * slope;
  HUGONIOT_ROLLED
  for (int n = 0; n < stage.terms; ++n) {
    change = change + Real(stage.shares[n]) * (Cells::view(stage.earlier[n]).load(at) - base);
  }
  return Cells::Physics::with_unknowns(base, base + change);
}

template <class Layout>
struct SecondOrderSweep : EachStencil<Layout> {
  using Arguments = PaddedStageArguments;
  using Base = EachStencil<Layout>;
  using Cells = typename Base::Cells;
  using Physics = typename Cells::Physics;
  using Real = typename Cells::Real;
  using State = typename Cells::State;

  static void run(const Arguments& stage, const Group& group) {
    const Padded& padded = stage.padded;
    if (padded.is_idle()) return;
    const Physics physics(padded.context.parameters);
    Base::for_cells(padded, group, [&](Index row, int number, const auto& d, const auto& x) {
      const auto cell = physics.derive(d.template state<State>());
      State slope = physics.equation.time_derivative(cell, d, x, padded.now());
      HUGONIOT_FORGET
      add_transport(physics, d, Real(stage.dissipation), slope);
      HUGONIOT_FORGET
      const Address at = padded.context.patches[row].start + number;
      Cells::view(stage.output).store_unknowns(at, physics.project(advanced<Cells>(stage, at, slope)));
    });
  }

  static void add_transport(const Physics& physics, const auto& d, Real dissipation, State& slope) {
    const auto cell = physics.derive(d.template state<State>());
    Vector<Real, Layout::dim> coefficients;
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      coefficients[axis] = dissipation * physics.equation.max_speed(cell, axis);
    }
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      HUGONIOT_UNROLL
      for (int axis = 0; axis < Layout::dim; ++axis) {
        if constexpr (HasAdvection<typename Physics::Equation>) {
          const Real velocity = physics.equation.advection(cell, axis)[k];
          slope[k] += d.transport(k, axis, coefficients[axis], velocity);
        } else {
          slope[k] += d.dissipation(k, axis, coefficients[axis]);
        }
      }
    }
  }
};

/// Redoes the last cells before radiative sides with Sommerfeld's condition, for each unknown that
/// has an outgoing speed c. In n open dimensions, that is
///
///     dq/dt = -c (dq/dr + (n - 1) q / (2 r)).
///
/// An item is a cell at a side of a patch.
template <class Layout>
struct Radiate : EachItem<Radiate<Layout>, PaddedStageArguments> {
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
    redo(stage, row, at);
  }

  static bool radiates(const Padded& padded, const Patch& patch, int side) {
    return Components::has(padded.sides.radiative, side) && padded.around(patch).ends_at(side);
  }

  static void redo(const PaddedStageArguments& stage, Index row, const Coordinates& at) {
    const Context& context = stage.padded.context;
    const Physics physics(context.parameters);
    const Stencils<Layout, Real> d(stage.padded, row, at);
    const State input = d.template state<State>();
    const State speeds = physics.equation.outgoing_speeds(physics.derive(input));
    const auto [normal, falloff] = way_out(stage.padded, context.patches[row], at);
    State slope{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      Real sum = Real(falloff) * input[k];
      for (int axis = 0; axis < Layout::dim; ++axis) sum += Real(normal[axis]) * d(k, axis);
      slope[k] = -speeds[k] * sum;
    }
    const Address position = context.patches[row].start + Layout::offset(at);
    const State outgoing = advanced<Layout>(stage, position, slope);
    State q = Layout::view(stage.output).load(position);
    for (int k = 0; k < Physics::unknowns; ++k) q[k] = speeds[k] > 0 ? outgoing[k] : q[k];
    Layout::view(stage.output).store_unknowns(position, physics.project(q));
  }

  struct WayOut {
    Point<Layout::dim> normal;
    double falloff;
  };

  /// Along an axis with one radiative side, waves come from the other side. With two, they come
  /// from the middle.
  static WayOut way_out(const Padded& padded, const Patch& patch, const Coordinates& at) {
    const Grid& grid = padded.context.grid;
    Point<Layout::dim> x = Layout::centre(grid, patch, at);
    double square = 0;
    int open_axes = 0;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int lower = Components::has(padded.sides.radiative, side_of(axis, false)) ? 1 : 0;
      const int upper = Components::has(padded.sides.radiative, side_of(axis, true)) ? 1 : 0;
      const double origin = grid.coordinate(axis, 0.5 * (1 + lower - upper) * grid.cells[axis], 0);
      x[axis] = max(lower, upper) * (x[axis] - origin);
      square += x[axis] * x[axis];
      open_axes += max(lower, upper);
    }
    const double r = sqrt(square);
    return {1 / r * x, (open_axes - 1) / (2 * r)};
  }
};

}  // namespace hugoniot::fd
