// The characteristic decomposition of the Euler equations along an axis. With u the velocity along
// it, a small change of the state splits into these waves:
//
//     sound, in the places of that momentum and of the energy:   dp -+ rho c du
//     entropy, in the place of the density:                      d(rho) - dp / c^2
//     shear, in the places of the other momenta:                 rho dv
//
// Away from shocks, dp and rho du stay apart. Mixing them would turn the errors of a slow eddy's
// velocity into sound.
#pragma once

#include "kernels/numerics/reciprocal.hpp"

template <class State, int Dim, class Real>
class GasWaves {
 public:
  /// `across` is the change of the state across the cell's stencil.
  GasWaves(const auto& cell, const State& across, Real gamma, int axis)
      : specific_(cell.inverse_density * cell.q),
        sound_speed_(cell.sound_speed),
        slowness_(hugoniot::reciprocal(cell.sound_speed)),
        gamma_less_one_(gamma - 1),
        axis_(axis),
        is_shock_(100 * fabs(apart(across)[energy]) > cell.pressure) {}

  State strengths(const State& change) const {
    State found = apart(change);
    const Real pressure = found[energy];
    const Real push = sound_speed_ * found[1 + axis_];
    found[1 + axis_] = is_shock_ ? pressure - push : push;
    found[energy] = is_shock_ ? pressure + push : pressure;
    return found;
  }

  State change(State found) const {
    const Real up = found[energy];
    const Real down = found[1 + axis_];
    const Real pressure = is_shock_ ? Real(0.5) * (up + down) : up;
    found[1 + axis_] = slowness_ * (is_shock_ ? Real(0.5) * (up - down) : down);
    found[0] = fma(slowness_ * slowness_, pressure, found[0]);
    found[energy] = fma(pressure, 1 / gamma_less_one_, kinetic(found));
    for (int i = 1; i <= Dim; ++i) found[i] = fma(specific_[i], found[0], found[i]);
    return found;
  }

 private:
  static constexpr int energy = Dim + 1;

  /// Returns the wave of entropy, rho dv and dp.
  State apart(State change) const {
    for (int i = 1; i <= Dim; ++i) change[i] = fma(-specific_[i], change[0], change[i]);
    change[energy] = gamma_less_one_ * (change[energy] - kinetic(change));
    change[0] = fma(-slowness_ * slowness_, change[energy], change[0]);
    return change;
  }

  /// Returns the change of the kinetic energy, from d(rho) and rho dv.
  Real kinetic(const State& change) const {
    const auto along = [&](int i) {
      return specific_[i] * fma(Real(0.5) * specific_[i], change[0], change[i]);
    };
    Real sum = along(1);
    for (int i = 2; i <= Dim; ++i) sum += along(i);
    return sum;
  }

  /// The state over its density, which has the velocity in the momentum's place.
  State specific_;
  Real sound_speed_;
  Real slowness_;
  Real gamma_less_one_;
  int axis_;
  bool is_shock_;
};
