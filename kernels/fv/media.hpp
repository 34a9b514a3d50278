// Reconstruction across a jump in the medium. Plain differences would be unstable there, since they
// mix the energy scales of the two sides. Each cell therefore reconstructs from the values that its
// neighbours would have if its own medium continued.
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot::fv {

/// Returns whether a field changes by more than a quarter over these three cells.
template <class Physics, class State>
bool medium_jumps(const State& own, const State& near, const State& far) {
  bool jumps = false;
  for (int k = Physics::unknowns; k < State::size; ++k) {
    jumps |= 4 * (fabs(near[k] - own[k]) + fabs(far[k] - near[k])) > fabs(own[k]);
  }
  return jumps;
}

/// Returns `other` as it would be in the medium of `own`. If the fields are equal, it skips the
/// equation's function, whose divisions are slow on a GPU.
template <class Physics, class State>
State seen_from(const Physics& physics, const State& own, const State& other, int axis) {
  bool differs = false;
  for (int k = Physics::unknowns; k < State::size; ++k) differs |= own[k] != other[k];
  State seen = other;
  if (differs) seen = physics.equation.seen_from(own, other, axis);
  return Physics::with_unknowns(own, seen);
}

/// Returns the samples around `at(0)` as if its medium continued. Past a jump, linear extrapolation
/// replaces the second neighbour.
template <int Reach, class Physics>
auto in_own_medium(const Physics& physics, const auto& at, int axis) {
  const auto own = at(0);
  Vector<typename Physics::State, 2 * Reach + 1> seen{};
  seen[Reach] = own;
  HUGONIOT_UNROLL
  for (int way = -1; way <= 1; way += 2) {
    const auto near = seen_from(physics, own, at(way), axis);
    seen[Reach + way] = near;
    if constexpr (Reach > 1) {
      const bool jumps = medium_jumps<Physics>(own, at(way), at(2 * way));
      auto& far = seen[Reach + 2 * way];
      far = seen_from(physics, own, at(2 * way), axis);
      for (int k = 0; k < Physics::unknowns; ++k) {
        far[k] = jumps ? near[k] + (near[k] - own[k]) : far[k];
      }
    }
  }
  return seen;
}

}  // namespace hugoniot::fv
