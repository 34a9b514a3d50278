// The kinetic-energy and pressure-equilibrium preserving (KEEP) flux of an ideal gas, by Shima,
// Kuya, Tamaki and Kawai (2021). With the means {.} of two states a and b, and the normal velocity
// u:
//
//     mass = {rho} {u},   momentum = mass {v} + {p} n,   tracer = mass {Y}
//     energy = mass (v_a . v_b) / 2 + {p} {u} / (gamma - 1) + (p_a u_b + p_b u_a) / 2
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/numerics/reciprocal.hpp"

/// `a` and `b` are primitives. Swapping them changes no bit.
template <class Gas, class State>
State keep_flux(const Gas& gas, const State& a, const State& b, int axis) {
  using Real = decltype(gas.gamma);
  constexpr int energy = Gas::energy;
  const State sum = a + b;
  const Real half_mass = Real(0.125) * sum[0] * sum[1 + axis];
  State f = half_mass * sum;
  f[0] = Real(2) * half_mass;
  f[1 + axis] = fma(Real(0.5), sum[energy], f[1 + axis]);
  const Real work = Real(0.5) * (a[energy] * b[1 + axis] + b[energy] * a[1 + axis]);
  f[energy] =
      fma(half_mass, Gas::dot(a, b),
          fma(Real(0.25) * hugoniot::inverse(gas.gamma - 1), sum[energy] * sum[1 + axis], work));
  return f;
}
