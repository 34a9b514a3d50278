// A locally isothermal gas, whose speed of sound c is a given field, under gravity g:
//
//     d(rho)/dt   + div(rho v)                 = 0
//     d(rho v)/dt + div(rho v v^T + rho c^2 I) = rho g
#pragma once

#include <hugoniot/equation.hpp>

#include "equations/shared/carbuncle.hpp"
#include "equations/shared/low_mach.hpp"
#include "equations/shared/weight.hpp"

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, Dim + 2>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::positive("density"),
                                                    hugoniot::vector("momentum")};
  static constexpr hugoniot::Variable primitives[] = {hugoniot::positive("density"),
                                                      hugoniot::vector("velocity")};
  static constexpr hugoniot::Variable fields[] = {hugoniot::positive("sound_speed")};
  static constexpr const char* riemann_name = "hllc";
  static constexpr bool source_is_gravity = true;
  static constexpr bool source_is_mild = true;
  static constexpr int sound_speed = Dim + 1;

  hugoniot::Vector<Real, Dim> acceleration{};

  void parameters(auto& declare) { declare("acceleration", acceleration); }

  struct Cell {
    State q;
    Real inverse_density;

    Real velocity(int axis) const { return q[1 + axis] * inverse_density; }
    Real pressure() const { return q[0] * q[sound_speed] * q[sound_speed]; }
  };

  static Cell derive(const State& q) { return {q, 1 / q[0]}; }
  static Real isothermal_sound_speed(const State& w) { return w[sound_speed]; }

  static State to_primitives(const Cell& cell) {
    State w = cell.q;
    for (int axis = 0; axis < Dim; ++axis) w[1 + axis] = cell.velocity(axis);
    return w;
  }

  static State from_primitives(State w) {
    for (int axis = 0; axis < Dim; ++axis) w[1 + axis] *= w[0];
    return w;
  }

  static State flux(const Cell& cell, int axis) {
    State f = cell.velocity(axis) * cell.q;
    f[0] = cell.q[1 + axis];
    f[1 + axis] += cell.pressure();
    return f;
  }

  static Real max_speed(const Cell& cell, int axis) {
    return fabs(cell.velocity(axis)) + cell.q[sound_speed];
  }

  static hugoniot::WaveSpeeds<Real> wave_speeds(const Cell& cell, int axis) {
    return {cell.velocity(axis) - cell.q[sound_speed], cell.velocity(axis) + cell.q[sound_speed]};
  }

  State source(const Cell& cell, const hugoniot::Point<Dim>& /*x*/, double /*t*/) const {
    return weight(cell.q, acceleration);
  }

  /// HLL, with the tangential velocity taken from upwind so that shear stays sharp. The mass
  /// diffuses down the jump in pressure, so a gas of uniform pressure stays at rest where c jumps.
  static State riemann(const Cell& left, const Cell& right, int axis) {
    using hugoniot::max;
    using hugoniot::min;
    const auto of_left = wave_speeds(left, axis);
    const auto of_right = wave_speeds(right, axis);
    const Real slowest = min(min(of_left.slowest, of_right.slowest), Real(0));
    const Real fastest = max(max(of_left.fastest, of_right.fastest), Real(0));
    const Real inverse_width = 1 / (fastest - slowest);
    const Real diffusion = slowest * fastest * inverse_width;
    const Real bias = Real(0.5) * (fastest + slowest) * inverse_width;
    const State below = flux(left, axis);
    const State above = flux(right, axis);
    const auto mean = [&](int k) {
      return Real(0.5) * (below[k] + above[k]) - bias * (above[k] - below[k]);
    };
    const Real speed = max(left.q[sound_speed], right.q[sound_speed]);
    State f{mean(0) + diffusion * (right.pressure() - left.pressure()) * (1 / (speed * speed))};
    for (int i = 0; i < Dim; ++i) {
      f[1 + i] = f[0] * (f[0] > 0 ? left.velocity(i) : right.velocity(i));
    }
    f[1 + axis] = mean(1 + axis) + diffusion * (right.q[1 + axis] - left.q[1 + axis]);
    return f;
  }

  static State shock_shear(const Cell& left, const Cell& right, int axis) {
    const Real viscosity = Real(0.5) * impedance(left, right);
    auto f = no_flux<State, Real>();
    for (int i = 0; i < Dim; ++i) {
      if (i == axis) continue;
      f[1 + i] =
          shear_in_shock(viscosity * (left.velocity(i) - right.velocity(i)),
                         shock_strength<Dim>(left, right, left.pressure(), right.pressure()));
    }
    return f;
  }

  static State low_mach_flux(const Cell& left, const Cell& right, int axis) {
    auto f = no_flux<State, Real>();
    f[1 + axis] = spare_pressure<Dim>(left, right, impedance(left, right),
                                      right.pressure() - left.pressure(), axis);
    return f;
  }

  static Real impedance(const Cell& left, const Cell& right) {
    return hugoniot::min(left.q[0] * left.q[sound_speed], right.q[0] * right.q[sound_speed]);
  }

  static Real shock_flattening(const State& below, const State& above, int axis) {
    const auto stream = [axis](const State& w) {
      return Stream<Real>{w[0], w[1 + axis], w[0] * w[sound_speed] * w[sound_speed]};
    };
    return slow_shock_share(stream(below), stream(above));
  }
};
