// The open boundaries of an ideal gas. Each keeps the Riemann invariant u + 2 c / (gamma - 1) that
// arrives from within, where u is the velocity outwards and c the speed of sound.
#pragma once

#include <hugoniot/equation.hpp>

/// Its functions return the ghost cell's primitives.
template <int Dim, class State>
class OpenGas {
  using Real = typename hugoniot::Ghost<State>::Real;
  static constexpr int pressure = Dim + 1;

 public:
  OpenGas(const auto& gas, const hugoniot::Ghost<State>& ghost)
      : gamma_(gas.gamma),
        ghost_(ghost),
        inside_(gas.to_primitives(gas.derive(ghost.inside))),
        initial_(gas.to_primitives(gas.derive(ghost.initial))) {}

  /// The other invariant is the initial state's. Entropy and shear come from upstream.
  State far_field() const {
    if (outflow(inside_) >= sound(inside_)) return inside_;
    if (-outflow(initial_) >= sound(initial_)) return initial_;
    // The invariants are linearised to p +- rho c u, which a jump in the entropy does not change.
    const Real impedance = initial_[0] * sound(initial_);
    const Real push = (inside_[pressure] - initial_[pressure]) +
                      impedance * (outflow(inside_) - outflow(initial_));
    const Real speed = outflow(initial_) + Real(0.5) * push / impedance;
    const Real there =
        hugoniot::max(initial_[pressure] + Real(0.5) * push, Real(0.1) * initial_[pressure]);
    return moving(at_pressure(speed > 0 ? inside_ : initial_, there), speed);
  }

  /// A supersonic stream leaves as it is, unless the pressure outside drives a shock into it.
  State outlet(Real outside) const {
    const Real mach = outflow(inside_) / sound(inside_);
    const Real behind_shock =
        inside_[pressure] * (1 + 2 * gamma_ / (gamma_ + 1) * (mach * mach - 1));
    if (mach >= 1 && outside <= behind_shock) return inside_;
    const State w = at_pressure(inside_, outside);
    return moving(w, invariant() - 2 * sound(w) / (gamma_ - 1));
  }

  /// The gas comes straight from a reservoir with that pressure and density, and is at most sonic.
  State inlet(Real total_pressure, Real total_density) const {
    const Real half = Real(0.5) * (gamma_ - 1);
    const Real at_rest = gamma_ * total_pressure / total_density;
    // The energy gives c^2 + half u^2 = at_rest, and the invariant c = half (invariant - u).
    const Real arriving = half * invariant();
    const Real root =
        sqrt(hugoniot::max(Real(0), (1 + half) * at_rest - arriving * arriving) / half);
    const Real speed = hugoniot::max((arriving - root) / (1 + half), -sqrt(at_rest / (1 + half)));
    if (speed > 0) return outlet(total_pressure);
    const Real cooling = 1 - half * speed * speed / at_rest;
    State w = initial_;
    w[0] = total_density * pow(cooling, 1 / (gamma_ - 1));
    w[pressure] = total_pressure * cooling * (w[0] / total_density);
    for (int i = 1; i <= Dim; ++i) w[i] = 0;
    return moving(w, speed);
  }

 private:
  Real sound(const State& w) const { return sqrt(gamma_ * w[pressure] / w[0]); }
  Real outflow(const State& w) const { return ghost_.outwards * w[1 + ghost_.axis]; }
  Real invariant() const { return outflow(inside_) + 2 * sound(inside_) / (gamma_ - 1); }

  State at_pressure(State w, Real wanted) const {
    w[0] *= pow(wanted / w[pressure], 1 / gamma_);
    w[pressure] = wanted;
    return w;
  }

  State moving(State w, Real outwards) const {
    w[1 + ghost_.axis] = ghost_.outwards * outwards;
    return w;
  }

  Real gamma_;
  const hugoniot::Ghost<State>& ghost_;
  State inside_;
  State initial_;
};

/// The kinds of boundary that `open_ghost` serves, in its order.
inline constexpr hugoniot::BoundaryKind far_field_kind{"far_field"};
inline constexpr hugoniot::BoundaryKind inlet_kind{"inlet", hugoniot::BoundaryKind::nearest,
                                                   hugoniot::positive("total_pressure"),
                                                   hugoniot::positive("total_density")};
inline constexpr hugoniot::BoundaryKind outlet_kind{"outlet", hugoniot::BoundaryKind::nearest,
                                                    hugoniot::positive("pressure")};

template <int Dim, class State>
State open_ghost(const auto& gas, const hugoniot::Ghost<State>& ghost, int kind) {
  const OpenGas<Dim, State> side(gas, ghost);
  return gas.from_primitives(kind == 0   ? side.far_field()
                             : kind == 1 ? side.inlet(ghost.values[0], ghost.values[1])
                                         : side.outlet(ghost.values[0]));
}
