// The inviscid Burgers equation, alike along every axis: du/dt + sum_d d(u^2 / 2)/dx_d = 0.
#pragma once

#include <hugoniot/equation.hpp>

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("u")};
  static constexpr const char* riemann_name = "godunov";

  State flux(const State& q, int /*axis*/) const { return {q[0] * q[0] / 2}; }

  Real max_speed(const State& q, int /*axis*/) const { return fabs(q[0]); }

  hugoniot::WaveSpeeds<Real> wave_speeds(const State& q, int /*axis*/) const {
    return {q[0], q[0]};
  }

  /// The exact (Godunov) flux. The physical flux is convex, with its minimum at zero.
  State riemann(const State& left, const State& right, int axis) const {
    const Real inflow = hugoniot::max(left[0], -right[0]);
    return flux({hugoniot::max(inflow, Real(0))}, axis);
  }
};
