// The compressible Navier-Stokes equations of an ideal gas. They add a constant viscosity mu,
// without bulk viscosity, and Fourier's law to the fluxes of `euler.hpp`:
//
//     momentum flux: -tau, where tau = mu (grad v + (grad v)^T - 2/3 (div v) I)
//     energy flux:   -tau v - mu gamma / ((gamma - 1) prandtl) grad(p / rho)
//
// Tracers do not diffuse.
#pragma once

#include "equations/shared/ideal_gas.hpp"
#include "equations/shared/keep_flux.hpp"
#include "equations/shared/open_gas.hpp"

template <int Dim, class Real, int Tracers = 0>
struct Equation : PlainGas<Dim, Real, Tracers> {
  using Gas = PlainGas<Dim, Real, Tracers>;
  using Gas::energy;
  using Gas::gamma;
  using typename Gas::Cell;
  using typename Gas::State;

  enum Wall : unsigned char { no_slip, isothermal, first_open };
  static constexpr hugoniot::BoundaryKind boundary_kinds[] = {
      {"no_slip", hugoniot::BoundaryKind::mirrored, hugoniot::vector("velocity")},
      {"isothermal", hugoniot::BoundaryKind::mirrored, hugoniot::vector("velocity"),
       hugoniot::positive("temperature")},
      far_field_kind,
      inlet_kind,
      outlet_kind};

  Real viscosity = 1e-3;
  Real prandtl = 0.72;
  Real gas_constant = 1;

  void parameters(auto& declare) {
    Gas::parameters(declare);
    declare("viscosity", viscosity, hugoniot::AtLeast{0});
    declare("prandtl", prandtl, hugoniot::Above{0});
    declare("gas_constant", gas_constant, hugoniot::Above{0});
  }

  State two_point_flux(const State& a, const State& b, int axis) const {
    return keep_flux(*this, a, b, axis);
  }

  State gradient_flux(const Cell& cell, const hugoniot::Vector<State, Dim>& gradient,
                      int axis) const {
    Real divergence = gradient[0][1];
    for (int i = 1; i < Dim; ++i) divergence += gradient[i][1 + i];
    State f{};
    for (int i = 0; i < Dim; ++i) {
      f[1 + i] = -viscosity * (gradient[axis][1 + i] + gradient[i][1 + axis]);
    }
    f[1 + axis] += Real(2.0 / 3) * viscosity * divergence;
    // The derivative of pressure / density, which is proportional to the temperature.
    const Real warming =
        cell.inverse_density *
        (gradient[axis][energy] - cell.pressure * cell.inverse_density * gradient[axis][0]);
    f[energy] = Gas::dot(f, cell.inverse_density * cell.q) -
                viscosity * gamma * hugoniot::inverse((gamma - 1) * prandtl) * warming;
    return f;
  }

  Real max_diffusivity(const Cell& cell) const {
    return hugoniot::max(Real(4.0 / 3), gamma / prandtl) * viscosity * cell.inverse_density;
  }

  State ghost_state(const hugoniot::Ghost<State>& ghost) const {
    if (ghost.kind >= first_open) return open_ghost<Dim>(*this, ghost, ghost.kind - first_open);
    State w = Gas::to_primitives(Gas::derive(ghost.inside));
    for (int i = 0; i < Dim; ++i) w[1 + i] = 2 * ghost.values[i] - w[1 + i];
    // Only the gradients see this pressure, since a jump would let mass through the wall. It may be
    // negative, but its mean with the cell's has the wall's temperature.
    if (ghost.kind == isothermal && ghost.for_gradients) {
      w[energy] = 2 * w[0] * gas_constant * ghost.values[Dim] - w[energy];
    }
    return Gas::from_primitives(w);
  }
};
