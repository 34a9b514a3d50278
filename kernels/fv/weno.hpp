// The fifth-order WENO-Z reconstruction (Borges, Carmona, Costa and Don 2008). With the averages q0
// to q4 of the cells i-2 to i+2, the value at the upper face of cell i is sum a_k p_k / sum a_k:
//
//   p0 = (2 q0 - 7 q1 + 11 q2) / 6    b0 = 13/12 (q0 - 2 q1 + q2)^2 + 1/4 (q0 - 4 q1 + 3 q2)^2
//   p1 = ( -q1 + 5 q2 +  2 q3) / 6    b1 = 13/12 (q1 - 2 q2 + q3)^2 + 1/4 (q1 - q3)^2
//   p2 = (2 q2 + 5 q3 -    q4) / 6    b2 = 13/12 (q2 - 2 q3 + q4)^2 + 1/4 (3 q2 - 4 q3 + q4)^2
//   a_k = d_k (1 + ((b0 - b2) / (b_k + eps))^2),   d = (1/10, 6/10, 3/10)
//
// Squaring the ratio keeps the order at a smooth extremum. eps is about 1e-40 (b0 + b1 + b2), or
// 1e-6 times that sum in single precision.
//
// The scheme is hybrid: a smooth stencil takes the linear weights d_k, which cost a fifth as much.
#pragma once

#include "kernels/fv/reconstruction.hpp"
#include "kernels/numerics/reciprocal.hpp"

namespace hugoniot::fv {

// A set of weights turns the four differences between five cells into the changes from the middle
// cell's average to its faces. Mirrored values give mirrored results, bit for bit.

/// The nonlinear weights of WENO-Z. They do not depend on the unit of the values.
struct WenoZ {
  template <class Real>
  static Edges<Real> changes(Real far_below, Real below, Real above, Real far_above) {
    const auto roughness = [](Real curvature, Real slope) {
      return fma(Real(13.0 / 3) * curvature, curvature, slope * slope);
    };
    const Real low = roughness(below - far_below, fma(Real(3), below, -far_below));
    const Real middle = roughness(above - below, above + below);
    const Real high = roughness(above - far_above, fma(Real(3), above, -far_above));

    // The weights 1 + (tau / roughness)^2 are multiplied by their common denominator. To keep that
    // in range, the roughnesses (smoothness indicators) are scaled to be near 1.
    const Real scale = rough_reciprocal((low + high) + middle);
    const auto squared = [scale](Real value) {
      const Real scaled = fma(value, scale, Real(sizeof(Real) == 4 ? 1e-6 : 1e-40));
      return scaled * scaled;
    };
    const Real tau = (low - high) * scale;
    const Real of_low = fma(tau, tau, squared(low)) * (squared(middle) * squared(high));
    const Real of_middle =
        fma(tau, tau, squared(middle)) * (Real(6) * (squared(low) * squared(high)));
    const Real of_high = fma(tau, tau, squared(high)) * (squared(middle) * squared(low));

    // The differences d0 to d3 are ordered towards the face.
    const auto change = [of_middle](Real behind, Real ahead, Real d0, Real d1, Real d2, Real d3) {
      Real sum = behind * fma(Real(5.0 / 6), d1, Real(-1.0 / 3) * d0);
      sum = fma(of_middle, fma(Real(1.0 / 3), d2, Real(1.0 / 6) * d1), sum);
      sum = fma(ahead, fma(Real(2), d2, Real(-0.5) * d3), sum);
      return sum * reciprocal(fma(Real(3), ahead, behind + of_middle));
    };
    return {-change(of_high, of_low, far_above, above, below, far_below),
            change(of_low, of_high, far_below, below, above, far_above)};
  }
};

/// The linear weights d_k, to which WENO-Z tends where the values are smooth.
struct LinearWeights {
  static constexpr bool is_unlimited = true;

  template <class Real>
  static Edges<Real> changes(Real far_below, Real below, Real above, Real far_above) {
    const auto change = [](Real d0, Real d1, Real d2, Real d3) {
      const Real outer = fma(Real(-2.0 / 60), d0, Real(-3.0 / 60) * d3);
      return fma(Real(11.0 / 60), d1, fma(Real(24.0 / 60), d2, outer));
    };
    return {-change(far_above, above, below, far_below),
            change(far_below, below, above, far_above)};
  }
};

constexpr bool is_same_name(const char* one, const char* other) {
  return *one == *other && (*one == 0 || is_same_name(one + 1, other + 1));
}

/// Returns the unknown that cleans a divergence. It is all error, and so is rough everywhere.
template <class Equation>
constexpr int cleaner_of() {
  if constexpr (requires { Equation::divergence_cleaner; }) return Equation::divergence_cleaner;
  return none;
}

/// Returns whether the cells `at(-2)` to `at(2)` need nonlinear weights. They do if a variable's
/// third differences are as large, beside its first, as those of a wave that is 18 cells long. A
/// vector counts as a whole, so that noise in a component that should be zero does not matter.
template <class Physics>
bool is_rough(const auto& at) {
  using Real = typename Physics::Real;
  constexpr Components all = Physics::with_fields(Physics::Equation::unknowns);
  constexpr auto round_off = Real(sizeof(Real) == 4 ? 2e-6 : 1e-10);
  const Vector<typename Physics::State, 5> v{at(-2), at(-1), at(0), at(1), at(2)};
  bool found = false;
  Real excess = 0;
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < Physics::State::size; ++k) {
    if (Components::has(all.tracers, k) || k == cleaner_of<typename Physics::Equation>()) continue;
    const auto d = [&](int n) { return v[n + 1][k] - v[n][k]; };
    const Real third =
        fabs(fma(Real(-2), d(1), d(0) + d(2))) + fabs(fma(Real(-2), d(2), d(1) + d(3)));
    const Real first = (fabs(d(0)) + fabs(d(3))) + (fabs(d(1)) + fabs(d(2)));
    const Real own = fma(-round_off, fabs(v[2][k]), fma(Real(-0.06), first, third));
    const auto joins_last = [&](int n) {
      return n < Physics::State::size && Components::has(all.odd[1] | all.odd[2], n);
    };
    excess = joins_last(k) ? excess + own : own;
    if (!joins_last(k + 1)) found |= excess > 0;
  }
  return found;
}

/// Fifth-order reconstruction, of the characteristic variables if the equation has them. If a
/// face's state would be inadmissible, the face takes the cell's average.
template <class Physics, class Weights>
struct PiecewiseQuartic : Polynomial<Physics, 5> {
  using Sample = typename Physics::State;
  using Real = typename Physics::Real;
  using Polynomial<Physics, 5>::primitives;
  static constexpr bool limits = !IsUnlimited<Weights>;

  static bool is_rough(const auto& at) { return fv::is_rough<Physics>(at); }

  /// Returns the states at the two faces. Their deviations from the average are scaled by the
  /// flattening factor `kept`.
  static Edges<Sample> edges(const Physics& physics, const auto& at, int axis, Real kept = 1) {
    const Stencil v{at(-2), at(-1), at(0), at(1), at(2)};
    Edges<Sample> found = interpolate<LinearWeights>(v);
    if constexpr (limits && !has_interfaces) {
      replace_edges_if(is_rough(at), found, [&] { return weighted(physics, v, axis); });
    }
    return safeguarded(physics, v, found, kept);
  }

  /// Likewise, and faster on a CPU, for a stencil that is not rough and not flattened.
  static Edges<Sample> smooth_edges(const Physics& physics, const auto& at) {
    const Stencil v{at(-2), at(-1), at(0), at(1), at(2)};
    return safeguarded(physics, v, interpolate<LinearWeights>(v), 1);
  }

 private:
  using Stencil = Vector<Sample, 5>;
  using Equation = typename Physics::Equation;

  static Edges<Sample> safeguarded(const Physics& physics, const Stencil& v, Edges<Sample> result,
                                   Real kept) {
    if constexpr (limits) {
      if constexpr (has_interfaces) keep_equilibrium(physics, v, result);
      if constexpr (Physics::Traits::is_nonconvex) limit_fronts(v, result);
      if constexpr (tracers_of<Physics>() != 0) carry_tracers(physics, v, result);
      if constexpr (Physics::Traits::bounded == 1) {
        result = {{physics.within_bounds(0, result.lower[0])},
                  {physics.within_bounds(0, result.upper[0])}};
      }
    }
    const auto flattened = [&](const Sample& edge) { return v[2] + kept * (edge - v[2]); };
    replace_edges_if(kept < 1, result, [&] {
      return Edges<Sample>{flattened(result.lower), flattened(result.upper)};
    });
    bool is_fit = true;
    for (int n = 0; n < 5; ++n) is_fit &= !physics.holds_nothing(state(physics, v[n]));
    return {if_fit(physics, result.lower, v[2], is_fit),
            if_fit(physics, result.upper, v[2], is_fit)};
  }

  /// Whether the equation may have material interfaces, at which the unknowns jump but the pressure
  /// and the velocity do not.
  static constexpr bool has_interfaces =
      HasProduct<Equation> && HasPrimitives<Equation> && !HasReconstructed<Equation>;

  /// Whether the equation has a gas's contacts: a density is both its first unknown and its first
  /// primitive.
  static constexpr bool has_contacts = [] {
    if constexpr (HasPrimitives<Equation> && !HasReconstructed<Equation>) {
      return Equation::primitives[0].kind == Variable::Kind::positive &&
             is_same_name(Equation::unknowns[0].name, Equation::primitives[0].name);
    }
    return false;
  }();

  static Sample state(const Physics& physics, const Sample& sample) {
    return physics.from_reconstructed(sample, 5);
  }

  static Sample from_primitives(const Physics& physics, const Sample& values) {
    return physics.to_reconstructed(physics.from_reconstructed(values, 2), 5);
  }

  template <class AnyWeights = Weights>
  static Edges<Sample> interpolate(const Stencil& v) {
    Edges<Sample> result{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Sample::size; ++k) {
      const auto changes = AnyWeights::changes(v[1][k] - v[0][k], v[2][k] - v[1][k],
                                               v[3][k] - v[2][k], v[4][k] - v[3][k]);
      result.lower[k] = v[2][k] + changes.lower;
      result.upper[k] = v[2][k] + changes.upper;
    }
    return result;
  }

  static Edges<Sample> weighted(const Physics& physics, const Stencil& v, int axis) {
    if constexpr (HasCharacteristics<Equation> && !Physics::Traits::has_levels) {
      return wave_by_wave(physics, v, axis);
    } else if constexpr (has_contacts) {
      return apart_from_contact(physics, v);
    } else {
      return interpolate(v);
    }
  }

  /// Gives each family of waves its own weights. Otherwise a shock, which jumps in all unknowns,
  /// would shed waves of the other families.
  static Edges<Sample> wave_by_wave(const Physics& physics, const Stencil& v, int axis) {
    const auto waves = physics.equation.characteristics(physics.derive(v[2]), v[4] - v[0], axis);
    Vector<Sample, 4> steps{};
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < 4; ++n) steps[n] = waves.strengths(v[n + 1] - v[n]);
    Edges<Sample> found{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Sample::size; ++k) {
      const auto changes = Weights::changes(steps[0][k], steps[1][k], steps[2][k], steps[3][k]);
      found.lower[k] = changes.lower;
      found.upper[k] = changes.upper;
    }
    return {v[2] + waves.change(found.lower), v[2] + waves.change(found.upper)};
  }

  /// Reconstructs the part of each unknown that varies with the density with the density's weights,
  /// and only the rest with its own. Weights that differ would make a moving contact noisy.
  static Edges<Sample> apart_from_contact(const Physics& physics, const Stencil& v) {
    Sample denser = primitives(physics, v[2]);
    denser[0] *= 2;
    const Sample contact = reciprocal(v[2][0]) * (from_primitives(physics, denser) - v[2]);
    const auto step = [&](int n, int k) { return v[n + 1][k] - v[n][k]; };
    const auto of_density = Weights::changes(step(0, 0), step(1, 0), step(2, 0), step(3, 0));
    Edges<Sample> result{{v[2][0] + of_density.lower}, {v[2][0] + of_density.upper}};
    HUGONIOT_UNROLL_ALL
    for (int k = 1; k < Sample::size; ++k) {
      const auto rest = [&](int n) { return fma(-contact[k], step(n, 0), step(n, k)); };
      const auto own = Weights::changes(rest(0), rest(1), rest(2), rest(3));
      result.lower[k] = v[2][k] + fma(contact[k], of_density.lower, own.lower);
      result.upper[k] = v[2][k] + fma(contact[k], of_density.upper, own.upper);
    }
    return result;
  }

  static Real fourth_difference(const Stencil& v, int k) {
    return fabs(((v[0][k] + v[4][k]) + 6 * v[2][k]) - 4 * (v[1][k] + v[3][k]));
  }

  /// Reconstructs the primitives at a front, although their averages are only of second order.
  /// Elsewhere all unknowns keep the linear weights, since differing weights would separate their
  /// jumps.
  static void keep_equilibrium(const Physics& physics, const Stencil& v, Edges<Sample>& edges) {
    bool is_front = false;
    for (int k = 0; k < Physics::unknowns; ++k) {
      is_front |= fourth_difference(v, k) > Real(5e-4) * (fabs(v[1][k]) + fabs(v[3][k]));
    }
    replace_edges_if(is_front, edges, [&] {
      Stencil w{};
      HUGONIOT_UNROLL
      for (int n = 0; n < 5; ++n) w[n] = primitives(physics, v[n]);
      const Edges<Sample> found = interpolate(w);
      return Edges<Sample>{from_primitives(physics, found.lower),
                           from_primitives(physics, found.upper)};
    });
  }

  /// Uses minmod slopes at fronts. As at order 2, only they lead a non-convex flux to the entropy
  /// solution.
  static void limit_fronts(const Stencil& v, Edges<Sample>& edges) {
    bool is_front = false;
    Sample change{};
    for (int k = 0; k < Physics::unknowns; ++k) {
      const Real variation = (fabs(v[1][k] - v[0][k]) + fabs(v[4][k] - v[3][k])) +
                             (fabs(v[2][k] - v[1][k]) + fabs(v[3][k] - v[2][k]));
      is_front |= fourth_difference(v, k) > Real(0.1) * variation;
      change[k] = Minmod::half_slope(v[2][k] - v[1][k], v[3][k] - v[2][k]);
    }
    replace_edges_if(is_front, edges, [&] { return Edges<Sample>{v[2] - change, v[2] + change}; });
  }

  /// Reconstructs each tracer as its excess over what the cells would hold at the middle cell's
  /// mass fraction. That excess is linear in the state too, and does not jump with the density.
  static void carry_tracers(const Physics& physics, const Stencil& v, Edges<Sample>& edges) {
    const Sample own = primitives(physics, v[2]);
    Stencil excess{};
    HUGONIOT_UNROLL
    for (int n = 0; n < 5; ++n) {
      excess[n] = with_tracers<Physics>({}, v[n] - carrying(physics, v[n], own));
    }
    const Edges<Sample> found = interpolate(excess);
    const auto with_excess = [&](const Sample& edge, const Sample& more) {
      Sample w = primitives(physics, carrying(physics, edge, own) + more);
      for (int k = 0; k < Physics::unknowns; ++k) w[k] = physics.within_bounds(k, w[k]);
      return carrying(
          physics, edge,
          own + keeping_fractions<Physics>(w - own, own, own - primitives(physics, v[1]),
                                           primitives(physics, v[3]) - own));
    };
    edges = {with_excess(edges.lower, found.lower), with_excess(edges.upper, found.upper)};
  }

  /// Returns `edge` if it is `fit` and physical, and otherwise `centre`. A non-negative unknown
  /// must also keep a quarter of its average, or a ratio with it, such as a velocity, could blow
  /// up.
  static Sample if_fit(const Physics& physics, Sample edge, const Sample& centre, bool fit) {
    constexpr Components signs = Components{}.with(Equation::unknowns, Physics::vector_dim);
    const Sample q = state(physics, edge);
    const Sample average = state(physics, centre);
    fit &= physics.is_physical(physics.derive(q));
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (Components::has(signs.positive | signs.non_negative, k)) {
        fit &= q[k] >= Real(0.25) * average[k];
      }
    }
    for (int k = 0; k < Sample::size; ++k) edge[k] = fit ? edge[k] : centre[k];
    return edge;
  }
};

}  // namespace hugoniot::fv
