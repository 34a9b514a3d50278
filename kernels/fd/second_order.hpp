// One Runge-Kutta stage of an equation that is of second order in space:
//
//     dq/dt = time_derivative(q, Dq, DDq) - advection(q) . D_upwind q + dissipation
#pragma once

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
      if constexpr (HasAddedSource<typename Physics::Equation>) {
        slope = slope + physics.source(cell, x, padded.now());
      }
      HUGONIOT_FORGET
      add_transport(physics, d, Real(stage.dissipation), slope);
      HUGONIOT_FORGET
      const Address at = padded.context.patches[row].start + number;
      Cells::view(stage.output)
          .store_unknowns(at, physics.project(advanced<Cells>(stage, at, slope)));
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

}  // namespace hugoniot::fd
