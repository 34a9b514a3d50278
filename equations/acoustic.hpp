// Linear acoustics in a heterogeneous medium, in non-conservative form:
//
//     dp/dt + density sound_speed^2 div v = 0
//     density dv/dt + grad p = 0
#pragma once

#include <hugoniot/equation.hpp>

#include "equations/shared/contrast.hpp"

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, Dim + 3>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::zero_by_default("pressure"),
                                                    hugoniot::vector("velocity")};
  static constexpr hugoniot::Variable fields[] = {hugoniot::positive("density"),
                                                  hugoniot::positive("sound_speed")};
  static constexpr int density = Dim + 1;
  static constexpr int sound_speed = Dim + 2;
  static constexpr const char* riemann_name = "godunov";
  static constexpr bool riemann_is_cheap = true;
  static constexpr bool is_linear = true;

  enum Side : unsigned char { absorbing, incoming, free_surface, loaded, driven };
  static constexpr hugoniot::BoundaryKind boundary_kinds[] = {
      {"absorbing"},
      {"incoming", hugoniot::BoundaryKind::nearest, hugoniot::scalar("pressure")},
      {"free_surface", hugoniot::BoundaryKind::mirrored},
      {"loaded", hugoniot::BoundaryKind::mirrored, hugoniot::scalar("pressure")},
      {"driven", hugoniot::BoundaryKind::mirrored, hugoniot::vector("velocity")}};

  static Real impedance(const State& q) { return q[density] * q[sound_speed]; }

  State flux(const State& /*q*/, int /*axis*/) const { return {}; }

  State nonconservative_product(const State& q, const State& change, int axis) const {
    State product{impedance(q) * q[sound_speed] * change[1 + axis]};
    product[1 + axis] = change[0] * (1 / q[density]);
    return product;
  }

  State invert_product(const State& q, const State& product, int axis) const {
    State change{q[density] * product[1 + axis]};
    change[1 + axis] = product[0] * (1 / (impedance(q) * q[sound_speed]));
    return change;
  }

  Real max_speed(const State& q, int /*axis*/) const { return q[sound_speed]; }

  /// The exact Riemann solver: pressure and normal velocity are continuous across the face.
  hugoniot::FaceFluxes<State> riemann(const State& left, const State& right, int axis) const {
    const Real pressure_jump = right[0] - left[0];
    const Real velocity_jump = right[1 + axis] - left[1 + axis];
    const Real inverse = 1 / (impedance(left) + impedance(right));
    // The strength of each wave: its jump in velocity, times its speed.
    const Real to_left =
        left[sound_speed] * inverse * fma(impedance(right), velocity_jump, -pressure_jump);
    const Real to_right =
        right[sound_speed] * inverse * fma(-impedance(left), velocity_jump, -pressure_jump);
    hugoniot::FaceFluxes<State> f{{impedance(left) * to_left}, {impedance(right) * to_right}};
    f.left[1 + axis] = -to_left;
    f.right[1 + axis] = to_right;
    return f;
  }

  /// Returns a neighbour's state as this cell's reconstruction should see it. Across a jump, the
  /// pressure's slope scales with the density, and the velocity's with the compressibility. A
  /// stiff, heavy neighbour thus looks like a wall.
  State seen_from(const State& own, State other, int axis) const {
    const auto bulk_modulus = [](const State& q) { return impedance(q) * q[sound_speed]; };
    const Real of_pressure = contrast(own[density], other[density]);
    const Real of_velocity = contrast(bulk_modulus(other), bulk_modulus(own));
    other[0] = fma(of_pressure, other[0] - own[0], other[0]);
    other[1 + axis] = fma(of_velocity, other[1 + axis] - own[1 + axis], other[1 + axis]);
    return other;
  }

  State ghost_state(const hugoniot::Ghost<State>& ghost) const {
    State q = ghost.inside;
    if (ghost.kind == free_surface || ghost.kind == loaded) {
      q[0] = 2 * ghost.values[0] - q[0];
      return q;
    }
    if (ghost.kind == driven) {
      q[1 + ghost.axis] = 2 * ghost.values[ghost.axis] - q[1 + ghost.axis];
      return q;
    }
    const Real outward_impedance = ghost.outwards * impedance(q);
    const Real leaving = Real(0.5) * (q[0] + outward_impedance * q[1 + ghost.axis]);
    const Real arriving = ghost.values[0];
    q[0] = leaving + arriving;
    q[1 + ghost.axis] = (leaving - arriving) / outward_impedance;
    return q;
  }
};
