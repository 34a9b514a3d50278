// Keeps tracers consistent where they are interpolated.
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot {

/// Returns a bit for each primitive that is a tracer, such as a mass fraction.
template <class Physics>
constexpr Bits tracers_of() {
  if constexpr (HasPrimitives<typename Physics::Equation>) {
    return Components{}.with(Physics::Equation::primitives, Physics::vector_dim).tracers;
  } else {
    return 0;
  }
}

/// Returns the first state with the tracers of the second.
template <class Physics, class State>
State with_tracers(State q, const State& from) {
  constexpr Bits tracers = tracers_of<Physics>();
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < Physics::unknowns; ++k) q[k] = Components::has(tracers, k) ? from[k] : q[k];
  return q;
}

/// Returns the state `q` with its tracer fractions replaced by those in `primitives`.
template <class Physics, class State>
State carrying(const Physics& physics, const State& q, const State& primitives) {
  const State own = physics.to_primitives(physics.derive(q));
  return with_tracers<Physics>(q, physics.from_primitives(with_tracers<Physics>(own, primitives)));
}

/// Adjusts limited slopes so that a group of tracers keeps its constant sum, as in the consistent
/// multi-fluid advection of Plewa and Müller (1999). The larger of the total rise and the total
/// fall is scaled down to the smaller. `below` and `above` are the differences to the neighbours.
template <class Physics, class State>
State keeping_fractions(State change, const State& centre, const State& below, const State& above) {
  using Real = typename Physics::Real;
  HUGONIOT_UNROLL_ALL
  for (int group = 0; group < Physics::Traits::fraction_groups; ++group) {
    const auto sum = [group](const auto& term) {
      Real all = 0;
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Physics::unknowns; ++k) {
        if (Components::has(Physics::Traits::fractions(group), k)) all += term(k);
      }
      return all;
    };
    const Real rises = sum([&](int k) { return max(change[k], Real(0)); });
    const Real falls = sum([&](int k) { return max(-change[k], Real(0)); });
    const Real drift =
        fabs(sum([&](int k) { return below[k]; })) + fabs(sum([&](int k) { return above[k]; }));
    const Real rounding =
        Real(sizeof(Real) == 4 ? 1e-4 : 1e-9) * sum([&](int k) { return fabs(centre[k]); });
    const bool differ = (drift <= rounding) & (rises != falls);
    const Real ratio =
        differ ? min(rises, falls) / (differ ? max(rises, falls) : Real(1)) : Real(1);
    const Real of_rises = rises > falls ? ratio : Real(1);
    const Real of_falls = rises > falls ? Real(1) : ratio;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (!Components::has(Physics::Traits::fractions(group), k)) continue;
      change[k] *= change[k] > 0 ? of_rises : of_falls;
    }
  }
  return change;
}

}  // namespace hugoniot
