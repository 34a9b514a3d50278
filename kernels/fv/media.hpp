// Reconstruction across a jump in the medium. The plain differences there would feed a wave on one
// side with the energy scale of the other, which is unstable.
#pragma once

#include "kernels/physics.hpp"

namespace hugoniot::fv {

/// Whether the fields change by more than a quarter over these three cells.
template <class Physics, class State>
bool medium_jumps(const State& own, const State& near, const State& far) {
  bool jumps = false;
  for (int k = Physics::unknowns; k < State::size; ++k) {
    jumps |= 4 * (fabs(near[k] - own[k]) + fabs(far[k] - near[k])) > fabs(own[k]);
  }
  return jumps;
}

/// Saves a GPU the equation's divisions inside a layer.
template <class Physics, class State>
State seen_from(const Physics& physics, const State& own, const State& other, int axis) {
  bool differs = false;
  for (int k = Physics::unknowns; k < State::size; ++k) differs |= own[k] != other[k];
  State seen = other;
  if (differs) seen = physics.equation.seen_from(own, other, axis);
  return Physics::with_unknowns(own, seen);
}

/// The sample `at(distance)` as if the medium of `at(0)` went on. Past a jump, a straight line
/// replaces the second neighbour.
template <class Physics>
auto in_own_medium(const Physics& physics, const auto& at, int distance, int axis) {
  const auto own = at(0);
  if (distance == 0) return own;
  const auto neighbour = at(distance > 0 ? 1 : -1);
  const auto near = seen_from(physics, own, neighbour, axis);
  if (distance * distance == 1) return near;
  const bool jumps = medium_jumps<Physics>(own, neighbour, at(distance));
  auto far = seen_from(physics, own, at(distance), axis);
  for (int k = 0; k < Physics::unknowns; ++k)
    far[k] = jumps ? near[k] + (near[k] - own[k]) : far[k];
  return far;
}

}  // namespace hugoniot::fv
