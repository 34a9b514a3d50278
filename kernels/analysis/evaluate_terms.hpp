// Gives the library the function that evaluates an equation's terms. Only the host runs this.
#pragma once

#include "kernels/analysis/terms.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/fd/jets.hpp"

namespace hugoniot {

template <class Physics>
struct EvaluateTerms {
  using Arguments = TermFunction*;
  using Equation = typename Physics::Equation;
  using State = typename Physics::State;
  using Cell = typename Physics::Cell;
  static constexpr Shape shape{};

  static void run(TermFunction* function, const Group& /*group*/) { *function = &evaluate; }

 private:
  static State state_at(const double* values) {
    State q{};
    for (int k = 0; values != nullptr && k < State::size; ++k) q[k] = values[k];
    return q;
  }

  static void evaluate(const TermCall& call) {
    Physics physics(*call.parameters);
    // Cleaning waves take their speed from the time step, so the analysis leaves them at rest.
    if constexpr (HasFastestWave<Equation>) physics.equation.set_fastest_wave(1e-100, 1.0);
    const State q = state_at(call.state);
    if (call.term == Term::bounds) {
      write_bounds(physics, physics.derive(q), call.axis, call.result);
      return;
    }
    const State found = call.term == Term::from_primitives
                            ? Physics::with_unknowns(q, physics.from_primitives(q))
                            : term_of(physics, physics.derive(q), call);
    for (int k = 0; k < State::size; ++k) call.result[k] = found[k];
  }

  static void write_bounds(const Physics& physics, const Cell& cell, int axis, double* result) {
    const auto [slowest, fastest] = physics.wave_speeds(cell, axis);
    result[0] = physics.max_speed(cell, axis);
    result[1] = slowest;
    result[2] = fastest;
    result[3] = result[4] = 0;
    if constexpr (HasGradientFlux<Equation>) {
      result[3] = fabs(physics.equation.max_diffusivity(cell));
    }
    if constexpr (HasSourceRate<Equation>) result[4] = fabs(physics.equation.max_source_rate(cell));
    result[5] = physics.admissible(cell) && !physics.holds_nothing(Physics::state_of(cell)) ? 1 : 0;
  }

  static State time_derivative(const Equation& equation, const Cell& cell, const TermCall& call,
                               const Point<Physics::dim>& x) {
    const fd::Jets<Physics> d{call.jets};
    State slope = equation.time_derivative(cell, d, x, call.t);
    if constexpr (HasAdvection<Equation>) {
      for (int axis = 0; axis < Physics::dim; ++axis) {
        const State velocity = equation.advection(cell, axis);
        for (int k = 0; k < Physics::unknowns; ++k) slope[k] -= velocity[k] * d(k, axis);
      }
    }
    return slope;
  }

  static State term_of(const Physics& physics, const Cell& cell, const TermCall& call) {
    const Equation& equation = physics.equation;
    Point<Physics::dim> x{};
    for (int axis = 0; axis < Physics::dim; ++axis) x[axis] = call.x[axis];
    if constexpr (IsSecondOrder<Equation>) {
      if (call.term == Term::time_derivative) return time_derivative(equation, cell, call, x);
    } else {
      if (call.term == Term::flux) return equation.flux(cell, call.axis);
    }
    if (call.term == Term::project) return physics.project(Physics::state_of(cell));
    if (call.term == Term::to_primitives) return physics.to_primitives(cell);
    if (call.term == Term::reflect) return physics.reflect(Physics::state_of(cell), call.axis);
    if constexpr (HasProduct<Equation>) {
      if (call.term == Term::product) {
        return equation.nonconservative_product(cell, state_at(call.change), call.axis);
      }
    }
    if constexpr (HasGradientFlux<Equation>) {
      Vector<State, Physics::dim> gradient{};
      gradient[call.axis] = state_at(call.change);
      if (call.term == Term::gradient_flux) {
        return equation.gradient_flux(cell, gradient, call.axis);
      }
    }
    if constexpr (HasTwoPointFlux<Equation>) {
      if (call.term == Term::two_point_flux) {
        return equation.two_point_flux(physics.to_primitives(cell), state_at(call.change),
                                       call.axis);
      }
    }
    if constexpr (HasSource<Equation>) {
      if (call.term == Term::source) return equation.source(cell, x, call.t);
    }
    return {};
  }
};

}  // namespace hugoniot
