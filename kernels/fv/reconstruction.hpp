// From cell averages to the states at a cell's faces.
//
// A reconstruction says how far its stencil reaches beyond a face, and what *sample* it keeps of
// each cell. Traversals compute a sample once and pass it to all the faces that need it.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot::fv {

// A limiter turns the differences to the two neighbours into the change from centre to face.

/// The value nearest to `wanted` that lies between zero and both differences.
template <class Real>
Real bounded_by(Real below, Real above, Real wanted) {
  const Real highest = max(min(below, above), Real(0));
  const Real lowest = min(max(below, above), Real(0));
  return max(min(wanted, highest), lowest);
}

struct MonotonisedCentral {
  template <class Real>
  static Real half_slope(Real below, Real above) {
#ifdef T_MC
    const Real c = Real(0.25) * (below + above);
    const Real s = fabs(below) < fabs(above) ? below : above;
    const Real t = fabs(s) < fabs(c) ? s : c;
    return below * above > 0 ? t : Real(0);
#else
    return bounded_by(below, above, Real(0.25) * (below + above));
#endif
  }
};

struct Minmod {
  template <class Real>
  static Real half_slope(Real below, Real above) {
    return Real(0.5) * bounded_by(below, above, below);
  }
};

struct VanLeer {
  template <class Real>
  static Real half_slope(Real below, Real above) {
    const Real product = below * above;
    return product > 0 ? product / (below + above) : Real(0);
  }
};

template <class Sample>
struct Edges {
  Sample lower;
  Sample upper;
};

template <class Physics>
struct Constant {
  static constexpr int reach = 1;
  using Sample = typename Physics::Cell;

  static Sample sample(const Physics& physics, const typename Physics::State& q) {
    return physics.derive(q);
  }
  static Sample cell(const Physics& /*physics*/, const Sample& sample) { return sample; }
};

/// Limited slopes of the primitives.
template <class Physics, class Limiter>
struct Linear {
  static constexpr int reach = 2;
  using Sample = typename Physics::State;

  static Sample sample(const Physics& physics, const typename Physics::State& q) {
    return physics.to_primitives(physics.derive(q));
  }
  static typename Physics::Cell cell(const Physics& physics, const Sample& w) {
    return physics.derive(physics.from_primitives(w));
  }

  static Edges<Sample> edges(const Sample& below, const Sample& centre, const Sample& above) {
    Sample change{};
    for (int k = 0; k < Sample::size; ++k) {
      change[k] = Limiter::half_slope(centre[k] - below[k], above[k] - centre[k]);
    }
    return {centre - change, centre + change};
  }
};

}  // namespace hugoniot::fv
