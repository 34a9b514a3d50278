// The split form of DGSEM on Gauss nodes, by flux differencing (Chan, Del Rey Fernandez and
// Carpenter 2019). With the names of `galerkin.hpp`, and the equation's symmetric two-point flux f:
//
//     -w_i h dq_i/dt = sum_j (w_i l_j'(x_i) - w_j l_i'(x_j)) f(i, j)
//                      + sum over both faces e of n_e l_i(e) (f(i, e) - sum_j l_j(e) f(j, e) +
//                      F*_e)
//
// The traces e are those of the primitives. The scheme then inherits the invariants of f, such as
// the kinetic energy, which aliasing would otherwise feed.
#pragma once

#include "kernels/dg/line.hpp"
#include "kernels/lines/work_group.hpp"

namespace hugoniot::dg {

/// The weight of f(i, j) in the loss of node i. Mirrored pairs have exactly opposite weights.
struct PairWeights {
  double of[most_nodes][most_nodes] = {};

  constexpr explicit PairWeights(const GaussRule& rule) {
    const auto weight = [&](int i, int j) {
      return rule.slope(j, i) - rule.weight[j] * rule.slope(i, j) / rule.weight[i];
    };
    const int last = rule.size - 1;
    for (int i = 0; i <= last; ++i) {
      for (int j = 0; j <= last; ++j) of[i][j] = (weight(i, j) - weight(last - i, last - j)) / 2;
    }
  }
};

/// A line of an element. Sums are ordered so that mirroring the line changes no bit.
template <class Physics, int Nodes>
class SplitLine {
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Flux = typename Physics::Flux;

 public:
  /// The line's trace at a face, and the Riemann flux there.
  struct End {
    State trace;
    Flux riemann;
  };

  SplitLine(const Physics& physics, const Vector<State, Nodes>& primitives)
      : physics_(physics), w_(primitives) {}

  /// `at(i)` gives the state of node i.
  static SplitLine of(const Physics& physics, const auto& at) {
    return {physics, physics.template primitives_of<Nodes>(at)};
  }

  /// Returns the primitives at the upper (1) or the lower (-1) end.
  State trace(int way) const {
    return Line<Real, Nodes>::template trace<State>([&](int i) { return w_[towards(way, i)]; });
  }

  /// Returns what each node loses.
  Vector<Flux, Nodes> losses(const End& lower, const End& upper, int axis) const {
    // A constant flux cancels. Subtracting one keeps a state of rest exact.
    const Flux mean = Real(0.5) * (lower.riemann + upper.riemann);
    const Vector<Flux, Nodes> below = at_face(-1, lower.trace, lower.riemann - mean, axis);
    const Vector<Flux, Nodes> above = at_face(1, upper.trace, upper.riemann - mean, axis);
    Vector<Flux, Nodes> sums;
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < Nodes; ++i) {
      sums[i] = Line<Real, Nodes>::lifted(i, Flux{}, Real(-1) * below[i], above[i]);
    }
    HUGONIOT_UNROLL_ALL
    for (int distance = 1; distance < Nodes; ++distance) add_pairs(sums, distance, mean, axis);
    return sums;
  }

 private:
  static int towards(int way, int i) { return way > 0 ? i : Nodes - 1 - i; }

  Flux flux(const State& a, const State& b, int axis) const {
    return Physics::unknowns_of(physics_.equation.two_point_flux(a, b, axis));
  }

  Vector<Flux, Nodes> at_face(int way, const State& end, const Flux& riemann, int axis) const {
    Vector<Flux, Nodes> fluxes;
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < Nodes; ++i) fluxes[i] = flux(w_[i], end, axis);
    const Flux rest = riemann - Line<Real, Nodes>::template trace<Flux>(
                                    [&](int i) { return fluxes[towards(way, i)]; });
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < Nodes; ++i) fluxes[i] = fluxes[i] + rest;
    return fluxes;
  }

  void add_pairs(Vector<Flux, Nodes>& sums, int distance, const Flux& mean, int axis) const {
    const auto& weights = tabulated<PairWeights, Nodes>().of;
    Vector<Flux, Nodes> upwards;
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < Nodes; ++i) {
      const int above = i + distance;
      const int below = i - distance;
      if (above < Nodes) upwards[i] = flux(w_[i], w_[above], axis) - mean;
      const auto up = [&](const Flux& sum) {
        return above < Nodes ? lines::plus(sum, Real(weights[i][above]), upwards[i]) : sum;
      };
      const auto down = [&](const Flux& sum) {
        return below >= 0 ? lines::plus(sum, Real(weights[i][below]), upwards[below]) : sum;
      };
      if (2 * i + 1 == Nodes && below >= 0) {
        sums[i] = lines::plus(sums[i], Real(weights[i][above]), upwards[i] - upwards[below]);
      } else {
        sums[i] = 2 * i < Nodes ? up(down(sums[i])) : down(up(sums[i]));
      }
    }
  }

  const Physics& physics_;
  Vector<State, Nodes> w_;
};

}  // namespace hugoniot::dg
