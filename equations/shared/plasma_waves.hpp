// The characteristic decomposition of ideal MHD along an axis, with the normalisation of Roe and
// Balsara (1996), which holds where wave speeds coincide. As in `gas_waves.hpp`, the primitives
// stay apart away from shocks.
#pragma once

#include "kernels/numerics/reciprocal.hpp"

template <class State, class Real>
class PlasmaWaves {
 public:
  /// `across` is the change of the state across the cell's stencil.
  PlasmaWaves(const auto& cell, const State& across, Real gamma, int axis)
      : specific_(cell.inverse_density * cell.q),
        gamma_less_one_(gamma - 1),
        n_(axis),
        s_(axis == 0 ? 1 : 0),
        t_(axis == 2 ? 1 : 2) {
    using hugoniot::reciprocal;
    for (int i = 0; i < 3; ++i) specific_[magnetic + i] = cell.field(i);
    const Real sound_squared = gamma * cell.pressure * cell.inverse_density;
    inverse_sound_squared_ = reciprocal(sound_squared);
    const State change = apart(across);
    is_shock_ = 100 * (fabs(change[energy]) + fabs(dot(change, magnetic))) > cell.total_pressure();

    const Real transverse = sqrt(cell.field(s_) * cell.field(s_) + cell.field(t_) * cell.field(t_));
    const Real inverse = reciprocal(transverse > 0 ? transverse : Real(1));
    direction_ = {transverse > 0 ? cell.field(s_) * inverse : Real(1), cell.field(t_) * inverse};
    // Speeds are in units of the speed of sound, and fields in those of sqrt(gamma p).
    const Real stiffness = gamma * cell.pressure;
    per_field_ = hugoniot::square_root(reciprocal(stiffness));
    field_unit_ = stiffness * per_field_;
    sound_ = hugoniot::square_root(sound_squared);
    const Real along = cell.field(n_) * per_field_;
    const Real beside = transverse * per_field_;
    const Real excess = fma(along, along, beside * beside) - 1;
    const Real gap = hugoniot::square_root(fma(excess, excess, 4 * beside * beside)) + Real(1e-15);
    const Real tilt = Real(0.5) * excess * reciprocal(gap);
    const Real fast = hugoniot::square_root(1 + Real(0.5) * (excess + gap));
    fast_share_ = hugoniot::square_root(hugoniot::max(Real(0), Real(0.5) - tilt));
    slow_share_ = hugoniot::square_root(hugoniot::max(Real(0), Real(0.5) + tilt));
    fast_push_ = fast * fast_share_;
    slow_push_ = along * reciprocal(fast) * slow_share_;
    inverse_pushes_ = reciprocal(fma(fast_push_, fast_push_, slow_push_ * slow_push_));
  }

  /// Each pair of waves that run both ways takes the places of a momentum and of a pressure or
  /// field.
  State strengths(const State& change) const {
    const State d = apart(change);
    State found = d;
    const Real pressure = d[energy];
    const Real field = along_field(d, magnetic) * field_unit_;
    const Real normal = sound_ * d[1 + n_];
    const Real sideways = sound_ * along_field(d, 1);
    const auto set = [&](int first, int second, Real even, Real odd) {
      found[first] = is_shock_ ? even - odd : d[first];
      found[second] = is_shock_ ? even + odd : d[second];
    };
    set(1 + n_, energy, fast_share_ * pressure + slow_share_ * field,
        inverse_pushes_ * (fast_push_ * normal - slow_push_ * sideways));
    set(1 + s_, magnetic + s_, slow_share_ * pressure - fast_share_ * field,
        inverse_pushes_ * (slow_push_ * normal + fast_push_ * sideways));
    set(1 + t_, magnetic + t_, across_field(d, magnetic) * field_unit_,
        sound_ * across_field(d, 1));
    return found;
  }

  State change(const State& found) const {
    const auto even = [&](int first, int second) {
      return Real(0.5) * (found[second] + found[first]);
    };
    const auto odd = [&](int first, int second) {
      return Real(0.5) * (found[second] - found[first]) * (sound_ * inverse_sound_squared_);
    };
    const Real fast = even(1 + n_, energy);
    const Real slow = even(1 + s_, magnetic + s_);
    const Real fast_way = odd(1 + n_, energy);
    const Real slow_way = odd(1 + s_, magnetic + s_);
    State d = found;
    d[energy] = fast_share_ * fast + slow_share_ * slow;
    d[1 + n_] = fast_push_ * fast_way + slow_push_ * slow_way;
    set_transverse(d, 1, fast_push_ * slow_way - slow_push_ * fast_way, odd(1 + t_, magnetic + t_));
    set_transverse(d, magnetic, per_field_ * (slow_share_ * fast - fast_share_ * slow),
                   per_field_ * even(1 + t_, magnetic + t_));
    for (int k = 0; k < State::size; ++k) d[k] = is_shock_ ? d[k] : found[k];
    return together(d);
  }

 private:
  static constexpr int energy = 4;
  static constexpr int magnetic = 5;

  /// Returns the product of a change's vector and the velocity or the field.
  Real dot(const State& change, int first) const {
    const auto term = [&](int i) { return specific_[first + i] * change[first + i]; };
    return (term(0) + term(1)) + term(2);
  }

  /// Returns the change of the kinetic and magnetic energy, from d(rho), rho dv and dB.
  Real mechanical(const State& change) const {
    return fma(Real(0.5) * dot(specific_, 1), change[0], dot(change, 1)) + dot(change, magnetic);
  }

  /// Returns the wave of entropy, rho dv, dp, dB and d(psi).
  State apart(State change) const {
    for (int i = 1; i <= 3; ++i) change[i] = fma(-specific_[i], change[0], change[i]);
    change[energy] = gamma_less_one_ * (change[energy] - mechanical(change));
    change[0] = fma(-inverse_sound_squared_, change[energy], change[0]);
    return change;
  }

  State together(State change) const {
    change[0] = fma(inverse_sound_squared_, change[energy], change[0]);
    change[energy] = fma(change[energy], hugoniot::inverse(gamma_less_one_), mechanical(change));
    for (int i = 1; i <= 3; ++i) change[i] = fma(specific_[i], change[0], change[i]);
    return change;
  }

  // The parts of a vector along the transverse field, and across both it and the axis.
  Real along_field(const State& change, int first) const {
    return direction_[0] * change[first + s_] + direction_[1] * change[first + t_];
  }
  Real across_field(const State& change, int first) const {
    return direction_[0] * change[first + t_] - direction_[1] * change[first + s_];
  }
  void set_transverse(State& change, int first, Real along, Real across) const {
    change[first + s_] = direction_[0] * along - direction_[1] * across;
    change[first + t_] = direction_[1] * along + direction_[0] * across;
  }

  /// The velocity in the momentum's place, and the field in its own.
  State specific_;
  Real gamma_less_one_;
  /// The axis, and the two others.
  int n_;
  int s_;
  int t_;
  bool is_shock_;
  hugoniot::Vector<Real, 2> direction_;
  Real sound_;
  Real inverse_sound_squared_;
  Real field_unit_;
  Real per_field_;
  /// Roe and Balsara's alphas, and those times the waves' speeds. The slow one has the field's
  /// sign.
  Real fast_share_;
  Real slow_share_;
  Real fast_push_;
  Real slow_push_;
  Real inverse_pushes_;
};
