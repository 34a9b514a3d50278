// The compressible Euler equations of an ideal gas, with passive tracers Y and uniform gravity g:
//
//     d(rho)/dt   + div(rho v)           = 0
//     d(rho v)/dt + div(rho v v^T + p I) = rho g
//     dE/dt       + div((E + p) v)       = rho v . g
//     d(rho Y)/dt + div(rho Y v)         = 0
//
// The pressure is p = (gamma - 1) (E - rho |v|^2 / 2).
#pragma once

#include "equations/shared/ideal_gas.hpp"

template <int Dim, class Real, int Tracers = 0>
struct Equation : PlainGas<Dim, Real, Tracers> {};
