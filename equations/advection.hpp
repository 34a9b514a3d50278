// Linear advection at a constant velocity: du/dt + div(velocity u) = 0.
#pragma once

#include <hugoniot/equation.hpp>

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("u")};
  static constexpr bool is_linear = true;

  hugoniot::Vector<Real, Dim> velocity{1};

  void parameters(auto& declare) { declare("velocity", velocity); }

  State flux(const State& q, int axis) const { return velocity[axis] * q; }

  Real max_speed(const State& /*q*/, int axis) const { return fabs(velocity[axis]); }
};
