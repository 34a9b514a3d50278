// The Euler equations of an ideal gas with passive tracers, in a uniform field of gravity g:
//
//     q = (rho, rho v, E, rho Y),  p = (gamma - 1) (E - rho |v|^2 / 2)
//     F_d = v_d q + p (0, e_d, v_d, 0),  S = (0, rho g, rho v . g, 0)
//
// Sums are ordered, and fma is placed, so that mirroring a flow along any axis or swapping x and y
// changes no bit of the result.
#pragma once

#include <hugoniot/equation.hpp>

#include "equations/shared/carbuncle.hpp"
#include "equations/shared/gas_waves.hpp"
#include "equations/shared/low_mach.hpp"
#include "equations/shared/weight.hpp"
#include "kernels/numerics/reciprocal.hpp"

template <int Dim, class Real, int Tracers>
struct IdealGas {
  using State = hugoniot::Vector<Real, Dim + 2 + Tracers>;
  static constexpr hugoniot::Variable unknowns[] = {
      hugoniot::scalar("density"), hugoniot::vector("momentum"), hugoniot::scalar("energy"),
      hugoniot::tracers("density_", Tracers)};
  static constexpr hugoniot::Variable primitives[] = {
      hugoniot::positive("density"), hugoniot::vector("velocity"), hugoniot::positive("pressure"),
      hugoniot::tracers("", Tracers)};
  static constexpr const char* riemann_name = "hllc";
  static constexpr bool source_is_mild = true;
  static constexpr int energy = Dim + 1;

  Real gamma = 1.4;
  hugoniot::Vector<Real, Dim> acceleration{};

  void parameters(auto& declare) {
    declare("gamma", gamma, hugoniot::Above{1});
    declare("acceleration", acceleration);
  }

  struct Cell {
    State q;
    Real inverse_density;
    Real pressure;
    Real sound_speed;

    Real velocity(int axis) const { return q[1 + axis] * inverse_density; }
  };

  Cell derive(const State& q) const {
    const Real inverse_density = hugoniot::inverse(q[0]);
    const Real internal = fma(Real(-0.5), dot(q, inverse_density * q), q[energy]);
    const Real pressure = (gamma - 1) * internal;
    return {q, inverse_density, pressure,
            hugoniot::square_root(gamma * pressure * inverse_density)};
  }

  State to_primitives(const Cell& cell) const {
    State w{cell.q[0]};
    for (int axis = 0; axis < Dim; ++axis) w[1 + axis] = cell.velocity(axis);
    w[energy] = cell.pressure;
    for (int k = energy + 1; k < State::size; ++k) w[k] = cell.q[k] * cell.inverse_density;
    return w;
  }

  State from_primitives(const State& w) const {
    State q{w[0]};
    for (int axis = 0; axis < Dim; ++axis) q[1 + axis] = w[0] * w[1 + axis];
    q[energy] = fma(Real(0.5) * w[0], dot(w, w), w[energy] * hugoniot::inverse(gamma - 1));
    for (int k = energy + 1; k < State::size; ++k) q[k] = w[0] * w[k];
    return q;
  }

  State flux(const Cell& cell, int axis) const {
    const Real u = cell.velocity(axis);
    State f = u * cell.q;
    f[0] = cell.q[1 + axis];
    f[1 + axis] = fma(u, cell.q[1 + axis], cell.pressure);
    f[energy] = u * (cell.q[energy] + cell.pressure);
    return f;
  }

  Real max_speed(const Cell& cell, int axis) const {
    return fabs(cell.velocity(axis)) + cell.sound_speed;
  }

  hugoniot::WaveSpeeds<Real> wave_speeds(const Cell& cell, int axis) const {
    return {cell.velocity(axis) - cell.sound_speed, cell.velocity(axis) + cell.sound_speed};
  }

  State source(const Cell& cell, const hugoniot::Point<Dim>& /*x*/, double /*t*/) const {
    return weight_and_work(cell.q, acceleration, energy);
  }

  /// The HLLC flux (Toro, Spruce and Speares 1994) with Davis's wave speeds. It is branch-free: it
  /// selects the upwind side, and an outer speed clamped to zero gives that side's own flux.
  State riemann(const Cell& left, const Cell& right, int axis) const {
    using hugoniot::max;
    using hugoniot::min;
    const Real u_left = left.velocity(axis);
    const Real u_right = right.velocity(axis);
    const Real slowest = min(u_left - left.sound_speed, u_right - right.sound_speed);
    const Real fastest = max(u_left + left.sound_speed, u_right + right.sound_speed);
    const Real mass_left = left.q[0] * (slowest - u_left);
    const Real mass_right = right.q[0] * (fastest - u_right);
    // Multiply by reciprocals, because a GPU divides a zero slowly, and gas at rest is common.
    const Real contact =
        (fma(-mass_right, u_right, right.pressure) - fma(-mass_left, u_left, left.pressure)) *
        hugoniot::inverse(mass_left - mass_right);
    const Real star_pressure = Real(0.5) * (fma(mass_left, contact - u_left, left.pressure) +
                                            fma(mass_right, contact - u_right, right.pressure));

    const bool from_left = contact >= 0;
    const auto upwind = [from_left](Real a, Real b) { return from_left ? a : b; };
    const Real u = upwind(u_left, u_right);
    const Real outer = upwind(min(slowest, Real(0)), max(fastest, Real(0)));
    const Real weight = contact * hugoniot::inverse(outer - contact);
    const Real transport = weight * (outer - u);
    const Real side_part = weight * upwind(left.pressure, right.pressure);
    const Real star_part = fma(weight, star_pressure, star_pressure);

    State f{};
    for (int k = 0; k < State::size; ++k) f[k] = transport * upwind(left.q[k], right.q[k]);
    f[1 + axis] += star_part - side_part;
    f[energy] += fma(star_part, contact, -side_part * u);
    return f;
  }

  State shock_shear(const Cell& left, const Cell& right, int axis) const {
    return shear_flux<State, Dim>(left, right, impedance(left, right),
                                  shock_strength<Dim>(left, right, left.pressure, right.pressure),
                                  energy, axis);
  }

  State low_mach_flux(const Cell& left, const Cell& right, int axis) const {
    const Real push = spare_pressure<Dim>(left, right, impedance(left, right),
                                          right.pressure - left.pressure, axis);
    return pressure_flux<State>(left, right, push, energy, axis);
  }

  static Real impedance(const Cell& left, const Cell& right) {
    return hugoniot::min(left.q[0] * left.sound_speed, right.q[0] * right.sound_speed);
  }

  static Real shock_flattening(const State& below, const State& above, int axis) {
    return slow_shock_share<Real>({below[0], below[1 + axis], below[energy]},
                                  {above[0], above[1 + axis], above[energy]});
  }

  /// Returns the dot product of two states' vectors. Callers pair a momentum with a velocity, since
  /// a momentum squared would leave the range of a float in astronomical units.
  static Real dot(const State& a, const State& b) {
    Real sum = a[1] * b[1];
    if constexpr (Dim > 1) sum += a[2] * b[2];
    if constexpr (Dim > 2) sum = fma(a[3], b[3], sum);
    return sum;
  }
};

/// An ideal gas with shortcuts that hold only if its source and pressure are not overridden.
template <int Dim, class Real, int Tracers>
struct PlainGas : IdealGas<Dim, Real, Tracers> {
  using Ideal = IdealGas<Dim, Real, Tracers>;

  static constexpr bool source_is_gravity = true;

  typename Ideal::Cell cell_of_primitives(const typename Ideal::State& w) const {
    const Real inverse_density = hugoniot::inverse(w[0]);
    const Real pressure = w[Ideal::energy];
    return {this->from_primitives(w), inverse_density, pressure,
            hugoniot::square_root(this->gamma * pressure * inverse_density)};
  }

  GasWaves<typename Ideal::State, Dim, Real> characteristics(const typename Ideal::Cell& cell,
                                                             const typename Ideal::State& across,
                                                             int axis) const {
    return {cell, across, this->gamma, axis};
  }
};
