// Finite volumes. A cell's mean changes by the Riemann fluxes through its faces:
//
//     dq/dt = -sum over axes of (F(upper face) - F(lower face)) / dx + source
//
// Order 1 is Godunov's scheme. Order 2 is MUSCL with the midpoint rule, and order 5 is WENO-Z with
// the SSP Runge-Kutta method of Shu and Osher. Where a step leaves a cell inadmissible, it falls
// back on first-order fluxes a posteriori, as MOOD does.
#pragma once

#include "case/method.hpp"
#include "device/compiler.hpp"

namespace hugoniot {

Scheme read_finite_volumes(const Entry& table, Scope& scope);

/// Returns a host program with the kernels of `kernels/bench/count.hpp`, named after the stages.
Program counting_program(const Case& spec);

}  // namespace hugoniot
