// What the balance of gravity needs to know of a gas.
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot::fv {

/// The work on a unit of mass from a cell's centre to one of its faces.
template <class Real>
struct Fall {
  Real of_gravity;
  /// The work of all forces on the cell, with the centrifugal one. In equilibrium the pressure
  /// bears this.
  Real effective;
};

/// The pressure of a gas, which is its primitive after the velocity unless it is isothermal.
template <class Physics>
struct GasPressure {
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Equation = typename Physics::Equation;

  static constexpr bool has_energy() { return !IsIsothermal<Equation>; }
  /// The index of the energy among the unknowns, and of the pressure among the primitives.
  static constexpr int energy() {
    // A constant, since an OpenMP device cannot refer to the array.
    constexpr int index = 1 + component_count(Equation::unknowns[1], Physics::vector_dim);
    return index;
  }

  const Physics& physics;

  State primitives(const State& q) const { return physics.to_primitives(physics.derive(q)); }

  Real of(const State& w) const {
    if constexpr (has_energy()) {
      return w[energy()];
    } else {
      return w[0] * per_density(w);
    }
  }

  State raised(State w, Real more) const {
    if constexpr (has_energy()) {
      w[energy()] += more;
    } else {
      w[0] += more / per_density(w);
    }
    return w;
  }

  /// Returns a state of unknowns with that much more pressure.
  State pressed(State q, Real more) const {
    const State changed = physics.from_primitives(raised(primitives(q), more));
    if constexpr (!has_energy()) return changed;
    q[has_energy() ? energy() : 0] = changed[has_energy() ? energy() : 0];
    return q;
  }

  /// Returns the hydrostatic gain in pressure over a fall. It fades to zero in a cold gas, whose
  /// pressure cannot bear its weight.
  Real head(const State& w, const Fall<Real>& fall) const {
    const Real weight = w[0] * fall.effective;
    const Real most = max(Real(0), of(w) - fabs(weight));
    return min(most, max(-most, weight));
  }

  /// Returns the primitives with the pressure among them, in place of an isothermal gas's density.
  /// Reconstructing those keeps the pressure continuous where the speed of sound varies.
  State with_pressure(State w) const {
    if constexpr (!has_energy()) w[0] *= per_density(w);
    return w;
  }

  State without_pressure(State values) const {
    if constexpr (!has_energy()) values[0] /= per_density(values);
    return values;
  }

 private:
  Real per_density(const State& w) const {
    const Real speed = physics.equation.isothermal_sound_speed(w);
    return speed * speed;
  }
};

}  // namespace hugoniot::fv
