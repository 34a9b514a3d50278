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
#include "equations/shared/keep_flux.hpp"
#include "equations/shared/open_gas.hpp"

template <int Dim, class Real, int Tracers = 0>
struct Equation : PlainGas<Dim, Real, Tracers> {
  using typename PlainGas<Dim, Real, Tracers>::State;

  static constexpr hugoniot::BoundaryKind boundary_kinds[] = {far_field_kind, inlet_kind,
                                                              outlet_kind};

  State two_point_flux(const State& a, const State& b, int axis) const {
    return keep_flux(*this, a, b, axis);
  }

  State ghost_state(const hugoniot::Ghost<State>& ghost) const {
    return open_ghost<Dim>(*this, ghost, ghost.kind);
  }
};
