// An upwind flux has the pressure (p_L + p_R) / 2 - Z (u_R - u_L) / 2, where Z is the impedance.
// Sound needs the second term, but it damps a slow eddy as if that moved at the speed of sound
// (Guillard and Viozat 1999). So the term is limited:
//
//     Z |u_R - u_L|  <=  |p_R - p_L| + 3 rho |v| |u_R - u_L|
//
// That changes neither a sound wave nor a flow above Mach 1/3.
#pragma once

#include "equations/shared/carbuncle.hpp"

/// Returns the pressure that takes the excess back. The momentum has `Components` components.
template <int Components, class Cell, class Real>
Real spare_pressure(const Cell& left, const Cell& right, Real impedance, Real pressure_jump,
                    int axis) {
  Real momenta = fabs(left.q[1] + right.q[1]);
  for (int i = 2; i <= Components; ++i) momenta += fabs(left.q[i] + right.q[i]);
  const Real jump = right.velocity(axis) - left.velocity(axis);
  const Real excess = fma(fma(Real(-1.5), momenta, impedance), fabs(jump), -fabs(pressure_jump));
  return (jump > 0 ? Real(0.5) : Real(-0.5)) * hugoniot::max(Real(0), excess);
}

/// Returns the flux of a pressure and of its work. `energy` is the energy's index.
template <class State, class Cell, class Real>
State pressure_flux(const Cell& left, const Cell& right, Real pressure, int energy, int axis) {
  auto f = no_flux<State, Real>();
  f[1 + axis] = pressure;
  f[energy] = pressure * (Real(0.5) * (left.velocity(axis) + right.velocity(axis)));
  return f;
}
