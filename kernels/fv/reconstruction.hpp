// Reconstruction of the states at a cell's faces from cell averages: piecewise constant, or MUSCL
// (van Leer 1979). With a = w[i] - w[i-1] and b = w[i+1] - w[i], MUSCL gives w[i] -+ s / 2, where
//
//   Minmod               s = minmod(a, b)
//   VanLeer              s = 2 a b / (a + b) if a b > 0, and otherwise 0
//   MonotonisedCentral   s = minmod(2 a, 2 b, (a + b) / 2)
//   Unlimited            s = (a + b) / 2
//
// A reconstruction says how far its stencil reaches beyond a face, and what *sample* it keeps of
// each cell. Traversals compute a sample once and pass it to all the faces that need it. `edges`
// reads the samples around a cell through `at(distance)`, and returns the states at its two faces.
#pragma once

#include "kernels/fv/safeguards.hpp"
#include "kernels/numerics/tracers.hpp"

namespace hugoniot::fv {

// A limiter turns the differences to the two neighbours into the change from centre to face.

// The selections are written so that a GPU needs one comparison for each, and no fmin or fmax.
template <class Real>
Real nearer_to_zero(Real a, Real b) {
  return fabs(a) < fabs(b) ? a : b;
}

/// Compares the sign bits, which spares a GPU's double-precision units. The sign of a zero does not
/// matter, since the limited slope is then zero.
template <class Real>
bool same_sign(Real a, Real b) {
  using Integer = typename Choice<sizeof(Real) == sizeof(int), int, Index>::Type;
  return (__builtin_bit_cast(Integer, a) ^ __builtin_bit_cast(Integer, b)) >= 0;
}

struct MonotonisedCentral {
  template <class Real>
  static Real half_slope(Real below, Real above) {
    const Real central = Real(0.25) * (below + above);
    const Real limited = nearer_to_zero(nearer_to_zero(below, above), central);
    return same_sign(below, above) ? limited : Real(0);
  }
};

struct Minmod {
  template <class Real>
  static Real half_slope(Real below, Real above) {
    return same_sign(below, above) ? Real(0.5) * nearer_to_zero(below, above) : Real(0);
  }
};

struct VanLeer {
  template <class Real>
  static Real half_slope(Real below, Real above) {
    const Real smaller = nearer_to_zero(below, above);
    const Real larger = smaller == below ? above : below;
    const Real limited = smaller * (larger / (below + above));
    return (same_sign(below, above) & (smaller != 0)) ? limited : Real(0);
  }
};

/// The central slope. It keeps the scheme linear for a linear equation, and oscillates at a jump.
struct Unlimited {
  static constexpr bool is_unlimited = true;

  template <class Real>
  static Real half_slope(Real below, Real above) {
    return Real(0.25) * (below + above);
  }
};

/// Replaces the values with `other()` if a rare condition holds. A GPU branches, and a CPU selects,
/// so that it can vectorise.
template <class Real, int Size>
void replace_if(bool condition, Vector<Real, Size>& values, const auto& other) {
  if constexpr (dialect::cell_items.threads > 1) {
    if (condition) values = other();
  } else {
    const Vector<Real, Size> others = other();
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Size; ++k) values[k] = condition ? others[k] : values[k];
  }
}

template <class Limiter>
concept IsUnlimited = requires { requires Limiter::is_unlimited; };

template <class Sample>
struct Edges {
  Sample lower;
  Sample upper;
};

template <class Sample>
void replace_edges_if(bool condition, Edges<Sample>& edges, const auto& other) {
  if (dialect::cell_items.threads > 1 && !condition) return;
  const Edges<Sample> others = other();
  replace_if(condition, edges.lower, [&] { return others.lower; });
  replace_if(condition, edges.upper, [&] { return others.upper; });
}

template <class Physics>
struct PiecewiseConstant {
  static constexpr int reach = 1;
  using Sample = typename Physics::Cell;

  static Sample sample(const Physics& physics, const typename Physics::State& q) {
    return physics.derive(q);
  }
  static Sample cell(const Physics& /*physics*/, const Sample& sample) { return sample; }
};

/// The base of the reconstructions above order 1. A sample holds the variables that the equation
/// reconstructs at that order.
template <class Physics, int Order>
struct Polynomial {
  static constexpr int reach = Order / 2 + 1;
  using Sample = typename Physics::State;

  /// The order whose variables a sample holds. An equation that knows its fronts needs those of
  /// order 2 only there.
  static constexpr int variables = HasFronts<typename Physics::Equation> ? 5 : Order;

  static Sample sample(const Physics& physics, const typename Physics::State& q) {
    return physics.to_reconstructed(q, variables);
  }
  static typename Physics::Cell cell(const Physics& physics, const Sample& sample) {
    if constexpr (variables == 2 && HasCellOfPrimitives<typename Physics::Equation>) {
      return physics.cell_of_primitives(Physics::with_levels(sample, -1));
    } else {
      return physics.derive(physics.from_reconstructed(sample, variables));
    }
  }
  /// Converts a sample to the variables that order 2 reconstructs.
  static Sample primitives(const Physics& physics, const Sample& sample) {
    if constexpr (variables == 2) return sample;
    return physics.to_reconstructed(physics.from_reconstructed(sample, variables), 2);
  }
};

/// MUSCL: a limited slope for each variable.
template <class Physics, class Limiter>
struct PiecewiseLinear : Polynomial<Physics, 2> {
  using Sample = typename Physics::State;
  using Real = typename Physics::Real;
  static constexpr bool limits = !IsUnlimited<Limiter>;

  /// Returns the states at the two faces. The slopes are scaled by the flattening factor `kept`.
  static Edges<Sample> edges(const Physics& physics, const auto& at, int /*axis*/, Real kept = 1) {
    const Sample centre = at(0);
    const Sample below = centre - at(-1);
    const Sample above = at(1) - centre;
    Sample change{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Sample::size; ++k) change[k] = Slopes::half_slope(below[k], above[k]);
    if constexpr (limits) change = keeping_fractions<Physics>(change, centre, below, above);
    if constexpr (divisors_of<Physics>() != 0) {
      replace_if(is_near_vacuum(physics, centre, change), change, [] { return Sample{}; });
    }
    Edges<Sample> found{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Sample::size; ++k) {
      found.lower[k] = fma(-kept, change[k], centre[k]);
      found.upper[k] = fma(kept, change[k], centre[k]);
    }
    return found;
  }

 private:
  /// A non-convex flux takes minmod, since steeper limiters keep a shock that should open into a
  /// compound wave (Kurganov, Petrova and Popov).
  using Slopes = typename Choice<limits && Physics::Traits::is_nonconvex, Minmod, Limiter>::Type;
};

/// Returns the flattening factor on the slopes of `at(0)`, which is below 1 only in a slow shock.
template <class Reconstruction, class Physics>
typename Physics::Real kept_share(const Physics& physics, const auto& at, int axis) {
  if constexpr (Reconstruction::limits) {
    const bool is_steep = may_be_in_shock(at);
    // A GPU branches, and a CPU selects, so that it can vectorise.
    if (dialect::cell_items.threads > 1 && !is_steep) return 1;
    const auto primitives = [&](int i) { return Reconstruction::primitives(physics, at(i)); };
    const auto lost = physics.equation.shock_flattening(primitives(-1), primitives(1), axis);
    return is_steep ? 1 - lost : 1;
  } else {
    return 1;
  }
}

}  // namespace hugoniot::fv
