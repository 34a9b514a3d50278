// Linear isotropic elasticity in a heterogeneous medium, in velocity-stress form:
//
//     d(stress)/dt = lambda (div v) I + mu (grad v + (grad v)^T)
//     density dv/dt = div stress
//
// Here mu = density s_speed^2 and lambda = density p_speed^2 - 2 mu. In 2D this is plane strain.
// Where s_speed is zero the medium is a fluid.
#pragma once

#include <hugoniot/equation.hpp>

#include "equations/shared/contrast.hpp"

template <int Dim, class Real>
struct Equation {
  static constexpr int velocity = Dim * (Dim + 1) / 2;
  static constexpr int density = velocity + Dim;
  static constexpr int p_speed = density + 1;
  static constexpr int s_speed = density + 2;

  using State = hugoniot::Vector<Real, density + 3>;
  using Components = hugoniot::Vector<Real, Dim>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::symmetric_tensor("stress"),
                                                    hugoniot::vector("velocity")};
  static constexpr hugoniot::Variable fields[] = {hugoniot::positive("density"),
                                                  hugoniot::positive("p_speed"),
                                                  hugoniot::non_negative("s_speed")};
  static constexpr const char* riemann_name = "godunov";
  static constexpr bool riemann_is_cheap = true;
  static constexpr bool is_linear = true;

  enum Side : unsigned char { absorbing, incoming, free_surface, loaded, driven };
  static constexpr hugoniot::BoundaryKind boundary_kinds[] = {
      {"absorbing"},
      {"incoming", hugoniot::BoundaryKind::nearest, hugoniot::vector("velocity")},
      {"free_surface", hugoniot::BoundaryKind::mirrored},
      {"loaded", hugoniot::BoundaryKind::mirrored, hugoniot::symmetric_tensor("stress")},
      {"driven", hugoniot::BoundaryKind::mirrored, hugoniot::vector("velocity")}};

  static constexpr int stress(int i, int j) { return hugoniot::tensor_index(Dim, i, j); }

  /// Returns the speed of the wave that runs along the axis and moves the medium along `i`.
  static Real speed(const State& q, int axis, int i) { return i == axis ? q[p_speed] : q[s_speed]; }
  static Real impedance(const State& q, int axis, int i) { return q[density] * speed(q, axis, i); }

  /// The bulk modulus must be positive.
  bool admissible(const State& q) const {
    return Dim * q[p_speed] * q[p_speed] > 2 * (Dim - 1) * q[s_speed] * q[s_speed];
  }

  Real max_speed(const State& q, int /*axis*/) const { return q[p_speed]; }

  State flux(const State& /*q*/, int /*axis*/) const { return {}; }

  /// Returns minus the stress rate that Hooke's law gives for a change of velocity along the axis.
  static State unloading(const State& q, const Components& change, int axis) {
    const Real mu = q[density] * q[s_speed] * q[s_speed];
    const Real modulus = q[density] * q[p_speed] * q[p_speed];
    State result{};
    for (int i = 0; i < Dim; ++i) {
      result[stress(i, i)] = (i == axis ? -modulus : 2 * mu - modulus) * change[axis];
      if (i != axis) result[stress(axis, i)] = -mu * change[i];
    }
    return result;
  }

  State nonconservative_product(const State& q, const State& change, int axis) const {
    Components of_velocity{};
    for (int i = 0; i < Dim; ++i) of_velocity[i] = change[velocity + i];
    State product = unloading(q, of_velocity, axis);
    for (int i = 0; i < Dim; ++i) {
      product[velocity + i] = change[stress(axis, i)] * (-1 / q[density]);
    }
    return product;
  }

  State invert_product(const State& q, const State& product, int axis) const {
    State change{};
    for (int i = 0; i < Dim; ++i) {
      const Real modulus = impedance(q, axis, i) * speed(q, axis, i);
      change[stress(axis, i)] = -q[density] * product[velocity + i];
      // In a fluid the shear modulus and the product are both zero, so avoid 0 / 0.
      change[velocity + i] = product[stress(axis, i)] * (-1 / (modulus > 0 ? modulus : 1));
    }
    return change;
  }

  /// The exact Riemann solver: traction and velocity are continuous, with P and S waves to each
  /// side.
  hugoniot::FaceFluxes<State> riemann(const State& left, const State& right, int axis) const {
    const Real of_p = left[density] * left[p_speed] + right[density] * right[p_speed];
    const Real of_s = left[density] * left[s_speed] + right[density] * right[s_speed];
    const Real inverse_p = 1 / of_p;
    // Two fluids transmit no shear, so any finite value will do there.
    const Real inverse_s = 1 / (of_s > 0 ? of_s : of_p);
    Components to_left{};
    Components to_right{};
    for (int i = 0; i < Dim; ++i) {
      const Real traction_jump = right[stress(axis, i)] - left[stress(axis, i)];
      const Real velocity_jump = right[velocity + i] - left[velocity + i];
      const Real inverse = i == axis ? inverse_p : inverse_s;
      to_left[i] = inverse * fma(impedance(right, axis, i), velocity_jump, traction_jump);
      to_right[i] = inverse * fma(-impedance(left, axis, i), velocity_jump, traction_jump);
    }
    hugoniot::FaceFluxes<State> f{unloading(left, to_left, axis), unloading(right, to_right, axis)};
    for (int i = 0; i < Dim; ++i) {
      f.left[velocity + i] = -speed(left, axis, i) * to_left[i];
      f.right[velocity + i] = speed(right, axis, i) * to_right[i];
    }
    return f;
  }

  /// Returns a neighbour's state as this cell's reconstruction should see it. Across a jump, a
  /// traction's slope scales with the density, and a velocity's with the compliance. A soft, light
  /// neighbour thus looks like a free surface.
  State seen_from(const State& own, State other, int axis) const {
    const Real of_traction = contrast(own[density], other[density]);
    for (int i = 0; i < Dim; ++i) {
      const auto modulus = [=](const State& q) {
        return impedance(q, axis, i) * speed(q, axis, i);
      };
      const Real of_velocity = contrast(modulus(other), modulus(own));
      const int t = stress(axis, i);
      const int v = velocity + i;
      other[t] = fma(of_traction, other[t] - own[t], other[t]);
      other[v] = fma(of_velocity, other[v] - own[v], other[v]);
    }
    return other;
  }

  State ghost_state(const hugoniot::Ghost<State>& ghost) const {
    State q = ghost.inside;
    for (int i = 0; i < Dim; ++i) {
      Real& traction = q[stress(ghost.axis, i)];
      const Real outward_impedance = ghost.outwards * impedance(q, ghost.axis, i);
      if (ghost.kind == free_surface || ghost.kind == loaded) {
        traction = 2 * ghost.values[stress(ghost.axis, i)] - traction;
      } else if (ghost.kind == driven) {
        q[velocity + i] = 2 * ghost.values[i] - q[velocity + i];
      } else if (outward_impedance != 0) {
        const Real leaving = Real(0.5) * (q[velocity + i] - traction / outward_impedance);
        const Real arriving = ghost.values[i];
        q[velocity + i] = arriving + leaving;
        traction = outward_impedance * (arriving - leaving);
      }
    }
    return q;
  }
};
