// Waves in a medium that drifts, as an equation of second order in space:
//
//     du/dt + wind . grad u = p,    dp/dt + wind . grad p = speed^2 Laplace u
#pragma once

#include <hugoniot/equation.hpp>

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 2>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("u"), hugoniot::scalar("p")};

  Real speed = 1;
  hugoniot::Vector<Real, Dim> wind{};

  void parameters(auto& declare) {
    declare("speed", speed, hugoniot::Above{0});
    declare("wind", wind);
  }

  State time_derivative(const State& q, const auto& d, const auto& /*x*/, double /*t*/) const {
    Real laplacian = 0;
    for (int axis = 0; axis < Dim; ++axis) laplacian += d(0, axis, axis);
    return {q[1], speed * speed * laplacian};
  }

  State advection(const State& /*q*/, int axis) const { return {wind[axis], wind[axis]}; }
  Real max_speed(const State& /*q*/, int axis) const { return speed + fabs(wind[axis]); }
};
