// From cell averages to the states at a cell's faces.
//
// A reconstruction says how far its stencil reaches beyond a face, and what *sample* it keeps of
// each cell. Traversals compute a sample once and pass it to all the faces that need it. `edges`
// reads the samples around a cell through `at(distance)`.
#pragma once

#include "kernels/physics.hpp"

namespace hugoniot::fv {

// A limiter turns the differences to the two neighbours into the change from centre to face.

// The selections are written so that a GPU needs one comparison for each, and no fmin or fmax.
template <class Real>
Real nearer_to_zero(Real a, Real b) {
  return fabs(a) < fabs(b) ? a : b;
}

/// Not by their product, which may underflow. A zero counts as negative, and limits to zero anyway.
template <class Real>
bool same_sign(Real a, Real b) {
  return (a > 0) == (b > 0);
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

/// Keeps a linear equation's scheme linear, and rings at a jump.
struct Unlimited {
  template <class Real>
  static Real half_slope(Real below, Real above) {
    return Real(0.25) * (below + above);
  }
};

template <class Sample>
struct Edges {
  Sample lower;
  Sample upper;
};

template <class Physics>
struct PiecewiseConstant {
  static constexpr int reach = 1;
  using Sample = typename Physics::Cell;

  static Sample sample(const Physics& physics, const typename Physics::State& q) {
    return physics.derive(q);
  }
  static Sample cell(const Physics& /*physics*/, const Sample& sample) { return sample; }
};

/// Keeps the variables that the equation has reconstructed at that order.
template <class Physics, int Order>
struct Polynomial {
  static constexpr int reach = Order / 2 + 1;
  using Sample = typename Physics::State;

  static Sample sample(const Physics& physics, const typename Physics::State& q) {
    return physics.to_reconstructed(q, Order);
  }
  static typename Physics::Cell cell(const Physics& physics, const Sample& sample) {
    return physics.derive(physics.from_reconstructed(sample, Order));
  }
};

template <class Physics, class Limiter>
struct PiecewiseLinear : Polynomial<Physics, 2> {
  using Sample = typename Physics::State;

  static Edges<Sample> edges(const Physics& /*physics*/, const auto& at) {
    const Sample below = at(-1);
    const Sample centre = at(0);
    const Sample above = at(1);
    Sample change{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Sample::size; ++k) {
      change[k] = Limiter::half_slope(centre[k] - below[k], above[k] - centre[k]);
    }
    return {centre - change, centre + change};
  }
};

}  // namespace hugoniot::fv
