#pragma once

#include "kernels/numerics/lagrange.hpp"

namespace hugoniot::padding {

/// Evaluates at x the polynomial that has the values `at(node)`. A constant x leaves only products.
template <class Real, int Nodes>
auto lagrange(double x, const auto& at) {
  auto sum = Real(lagrange_weight<Nodes>(0, x)) * at(0);
  HUGONIOT_UNROLL_ALL
  for (int node = 1; node < Nodes; ++node) {
    sum = sum + Real(lagrange_weight<Nodes>(node, x)) * at(node);
  }
  return sum;
}

/// Works like `lagrange`, but compiles `at` only once.
template <class Real, int Nodes>
auto lagrange_in_loop(double x, const auto& at) {
  decltype(at(0)) sum{};
  HUGONIOT_ROLLED
  for (int node = 0; node < Nodes; ++node) {
    sum = sum + Real(lagrange_weight<Nodes>(node, x)) * at(node);
  }
  return sum;
}

}  // namespace hugoniot::padding
