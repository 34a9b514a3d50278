// Polynomials through values at the nodes 0, 1 and so on.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot {

/// Returns the weight of a node at x. A single division keeps the weights at halves and quarters
/// exact.
template <int Nodes>
constexpr double lagrange_weight(int node, double x) {
  double above = 1;
  double below = 1;
  for (int other = 0; other < Nodes; ++other) {
    above *= other == node ? 1 : x - other;
    below *= other == node ? 1 : node - other;
  }
  return above / below;
}

/// Returns the weight of a node at x, with its first and second derivative.
template <int Nodes>
Vector<double, 3> lagrange_jet(int node, double x) {
  Vector<double, 3> product{1, 0, 0};
  double below = 1;
  for (int other = 0; other < Nodes; ++other) {
    if (other == node) continue;
    product = (x - other) * product + Vector<double, 3>{0, product[0], 2 * product[1]};
    below *= node - other;
  }
  return 1 / below * product;
}

}  // namespace hugoniot
