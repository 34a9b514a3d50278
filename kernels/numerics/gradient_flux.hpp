// What all methods need for the gradient (viscous) fluxes G(w, grad w) of the primitives w.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"

namespace hugoniot {

/// Returns the address of a cell in the patch, or beyond a side or an edge of it. At the boundary
/// that is the ghost cell for gradients. The patch's first cell stands in for a missing one.
template <class Layout>
Address locate_around(const Diagonals& diagonals, const Coordinates& at) {
  int direction = no_direction;
  int outside = 0;
  for (int axis = 0; axis < Layout::dim; ++axis) {
    if (at[axis] >= 0 && at[axis] < Layout::edge) continue;
    direction += turn_towards(side_of(axis, at[axis] > 0));
    ++outside;
  }
  const bool is_missing = outside > 1 && (diagonals.present >> direction & 1U) == 0;
  return is_missing ? diagonals.beyond[no_direction]
                    : diagonals.beyond[direction] + Layout::offset(at);
}

/// Returns 1 if that face of a patch is the domain's lower side, -1 if it is the upper side, and
/// otherwise 0. Face i lies below cell i.
template <class Layout>
int inwards_at(const Diagonals& diagonals, int axis, int face) {
  const int side = side_of(axis, face > 0);
  const bool is_outer = face % Layout::edge == 0 && (diagonals.ends >> side & 1U) != 0;
  return is_outer ? -outwards(side) : 0;
}

template <class Physics>
struct GradientTerms {
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Flux = typename Physics::Flux;
  using Gradient = Vector<State, Physics::vector_dim>;

  /// Whether the coefficients at the domain's boundary are evaluated midway between the boundary
  /// value and the value inside. Otherwise a diffusivity that vanishes at the boundary value would
  /// let nothing pass.
  static constexpr bool leans_inwards() { return !HasBoundaryKinds<typename Physics::Equation>; }

  Physics physics;

  explicit GradientTerms(const Parameters& parameters) : physics(parameters) {}

  State primitives(const State& q) const { return physics.to_primitives(physics.derive(q)); }

  Flux flux(const State& w, const Gradient& gradient, int axis) const {
    const auto cell = physics.cell_of_primitives(w);
    return Physics::unknowns_of(physics.equation.gradient_flux(cell, gradient, axis));
  }

  /// Returns the primitives for the coefficients at a face; see `inwards_at`. Those that a wall
  /// reverses must stay zero there.
  static State leaning(State mean, const State& jump, int axis, Real inwards) {
    constexpr Components all = Physics::primitive_components();
    for (int k = 0; leans_inwards() && k < Physics::unknowns; ++k) {
      if (!Components::has(all.odd[axis], k)) mean[k] += Real(0.25) * inwards * jump[k];
    }
    return mean;
  }
};

}  // namespace hugoniot
