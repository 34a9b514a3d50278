// Reconstruction at a wet-dry front. Every order above 1 takes limited linear slopes there, which
// the equation then adjusts.
#pragma once

#include "kernels/fv/reconstruction.hpp"

namespace hugoniot::fv {

/// Returns whether `at(0)` is at a shore. The test reads only variables that all orders have.
bool is_at_shore(const auto& physics, const auto& at) {
  return physics.equation.is_at_shore(at(-1), at(0), at(1));
}

/// Returns whether `at(0)` needs slopes of the variables of order 2 in place of its usual edges.
template <class Reconstruction, class Physics>
bool is_at_front(const Physics& physics, const auto& at) {
  if constexpr (HasFronts<typename Physics::Equation> && Reconstruction::reach == 2 &&
                Reconstruction::limits) {
    return physics.equation.is_at_front(at(-1), at(0), at(1));
  } else {
    return is_at_shore(physics, at);
  }
}

/// Returns the face states of a cell that may be at a shore. `kept` is the flattening factor.
template <class Reconstruction, class Physics>
auto edges_at_shore(const Physics& physics, const auto& at, typename Physics::Real kept, int axis) {
  using Real = typename Physics::Real;
  using Sample = typename Physics::State;
  constexpr bool is_muscl = Reconstruction::reach == 2 && Reconstruction::limits;
  const Vector<Sample, 3> row{Reconstruction::primitives(physics, at(-1)),
                              Reconstruction::primitives(physics, at(0)),
                              Reconstruction::primitives(physics, at(1))};
  Sample change{};
  if constexpr (is_muscl) {
    const auto found =
        Reconstruction::edges(physics, [&](int n) { return row[n + 1]; }, axis, kept);
    change = Real(0.5) * (found.upper - found.lower);
  } else {
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Sample::size; ++k) {
      change[k] = Minmod::half_slope(row[1][k] - row[0][k], row[2][k] - row[1][k]);
    }
  }
  replace_if(is_at_shore(physics, at), change, [&] {
    return physics.equation.slopes_at_shore(row[0], row[1], row[2], change, axis);
  });
  const auto sample = [&](const Sample& values) {
    if constexpr (Reconstruction::variables == 2) return values;
    return Reconstruction::sample(physics, physics.from_reconstructed(values, 2));
  };
  Edges<Sample> edges = Reconstruction::edges(physics, at, axis, kept);
  const bool is_there = is_at_front<Reconstruction>(physics, at);
  replace_if(is_there, edges.lower, [&] { return sample(row[1] - change); });
  replace_if(is_there, edges.upper, [&] { return sample(row[1] + change); });
  return edges;
}

}  // namespace hugoniot::fv
