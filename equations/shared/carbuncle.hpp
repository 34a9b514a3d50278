// Cures for the carbuncle instability of strong, grid-aligned shocks (Quirk 1994): a shear
// viscosity that acts only within shocks, and the flattening of slopes at slow shocks.
#pragma once

#include <hugoniot/equation.hpp>

/// Returns HLL's shear stress at a face, limited to the jump in pressure there. That jump is large
/// between the cells within a shock, and zero at a slip line.
template <class Real>
Real shear_in_shock(Real stress, Real pressure_jump) {
  const Real most = fabs(pressure_jump);
  return hugoniot::min(most, hugoniot::max(-most, stress));
}

/// Returns the jump in pressure that may be a shock's. Below Mach 0.3 that leaves out up to a
/// two-thousandth of the pressure, since a slow eddy needs no shear stress.
template <int Dim, class Cell, class Real>
Real shock_strength(const Cell& left, const Cell& right, Real of_left, Real of_right) {
  const auto along = [&](int i) {
    return (left.q[1 + i] + right.q[1 + i]) * (left.velocity(i) + right.velocity(i));
  };
  Real kinetic = along(0);
  for (int i = 1; i < Dim; ++i) kinetic += along(i);
  const Real ignored =
      hugoniot::max(Real(0), fma(Real(-0.001), kinetic, Real(0.00025) * (of_left + of_right)));
  return hugoniot::max(Real(0), fabs(of_right - of_left) - ignored);
}

/// Returns a flux of negative zeros. Unlike adding 0, adding -0 changes no number, so a compiler
/// leaves it out.
template <class State, class Real>
State no_flux() {
  State f{};
  for (int k = 0; k < State::size; ++k) f[k] = Real(-0.0);
  return f;
}

/// Returns the flux of those shear stresses and of their work. `energy` is the energy's index.
template <class State, int Dim, class Cell, class Real>
State shear_flux(const Cell& left, const Cell& right, Real impedance, Real pressure_jump,
                 int energy, int axis) {
  auto f = no_flux<State, Real>();
  const Real viscosity = Real(0.5) * impedance;
  for (int i = 0; i < Dim; ++i) {
    if (i == axis) continue;
    f[1 + i] = shear_in_shock(viscosity * (left.velocity(i) - right.velocity(i)), pressure_jump);
    f[energy] += f[1 + i] * (left.velocity(i) + right.velocity(i));
  }
  f[energy] *= Real(0.5);
  return f;
}

/// The density, the velocity along the axis and the pressure of a cell.
template <class Real>
struct Stream {
  Real density;
  Real velocity;
  Real pressure;
};

/// Returns the flattening coefficient, from 0 to 1, of the cell between these two (after Colella
/// and Woodward 1984). It is nonzero only at a shock that moves more slowly than the gas.
template <class Real>
Real slow_shock_share(const Stream<Real>& below, const Stream<Real>& above) {
  using hugoniot::max;
  using hugoniot::min;
  const Real high = max(below.pressure, above.pressure);
  const Real excess = fma(Real(1.75), high, Real(-2.5) * min(below.pressure, above.pressure));
  if (!(excess > 0)) return 0;
  const Real mass_jump = above.density * above.velocity - below.density * below.velocity;
  const Real fastest = max(below.velocity, -above.velocity);
  const bool is_slow = fabs(mass_jump) < Real(0.9) * fastest * fabs(above.density - below.density);
  const Real strength = min(Real(1), excess / high);
  return (is_slow & (above.velocity < below.velocity)) ? strength : Real(0);
}
