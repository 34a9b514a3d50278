// The Gauss-Legendre rule on [-1/2, 1/2], and the Lagrange polynomials through its nodes.
#pragma once

namespace hugoniot {

inline constexpr int most_nodes = 9;

struct GaussRule {
  int size;
  /// The nodes in ascending order, exactly symmetric about 0.
  double node[most_nodes] = {};
  double weight[most_nodes] = {};
  /// The barycentric weights: one over the product of a node's distances from the other nodes.
  double scale[most_nodes] = {};
  /// Each node stands for a *subcell* as wide as its weight. These are their ends.
  double border[most_nodes + 1] = {};

  constexpr explicit GaussRule(int count) : size(count) {
    for (int i = 0; i < size / 2; ++i) {
      node[size - 1 - i] = largest_root_below(i);
      node[i] = -node[size - 1 - i];
    }
    border[0] = -0.5;
    for (int i = 0; i < size; ++i) {
      const double slope = legendre(node[i]).slope;
      weight[i] = 1 / ((0.25 - node[i] * node[i]) * slope * slope);
      scale[i] = 1 / product_of_others(i, node[i]);
      border[i + 1] = 2 * (i + 1) < size ? border[i] + weight[i] : 0;
    }
    for (int i = 0; 2 * i < size; ++i) border[size - i] = -border[i];
  }

  /// Evaluates the Lagrange polynomial that is 1 at node i and 0 at the other nodes.
  constexpr double lagrange(int i, double x) const { return scale[i] * product_of_others(i, x); }

  /// Returns the derivative of Lagrange polynomial i at the node `at`.
  constexpr double slope(int i, int at) const {
    if (i != at) return scale[i] / scale[at] / (node[at] - node[i]);
    double sum = 0;
    for (int j = 0; j < size; ++j) sum += j == i ? 0 : 1 / (node[i] - node[j]);
    return sum;
  }

  /// Returns the derivative of Lagrange polynomial i at any x.
  constexpr double slope_at(int i, double x) const {
    double sum = 0;
    for (int j = 0; j < size; ++j) sum += slope(i, j) * lagrange(j, x);
    return sum;
  }

  constexpr int subcell_at(double x) const {
    int found = 0;
    while (found + 1 < size && x >= border[found + 1]) ++found;
    return found;
  }

  /// Returns node i's offset from the centre of the i-th of `size` equal cells, in cell widths.
  constexpr double shift(int i) const { return size * node[i] - (i - 0.5 * (size - 1)); }

 private:
  struct Tangent {
    double value;
    double slope;
  };

  constexpr Tangent legendre(double x) const {
    Tangent before{0, 0};
    Tangent now{1, 0};
    for (int n = 0; n < size; ++n) {
      const double a = (4.0 * n + 2) / (n + 1);
      const double b = n / (n + 1.0);
      const Tangent next{a * x * now.value - b * before.value,
                         a * (now.value + x * now.slope) - b * before.slope};
      before = now;
      now = next;
    }
    return now;
  }

  /// Returns the next root by Newton's method from 1/2, with the `found` larger roots deflated.
  constexpr double largest_root_below(int found) const {
    double x = 0.5;
    for (int iteration = 0; iteration < 40; ++iteration) {
      const Tangent here = legendre(x);
      double poles = 0;
      for (int j = 0; j < found; ++j) poles += 1 / (x - node[size - 1 - j]);
      x -= here.value / (here.slope - poles * here.value);
    }
    return x;
  }

  constexpr double product_of_others(int i, double x) const {
    double product = 1;
    for (int j = 0; j < size; ++j) product *= j == i ? 1 : x - node[j];
    return product;
  }
};

/// Returns a table that is built from a Gauss rule at compile time. This is a function because
/// Clang's OpenMP leaves a variable template out of the device's code.
template <class Table, int Size>
const Table& tabulated() {
  static constexpr Table table{GaussRule(Size)};
  return table;
}

template <int Size>
const GaussRule& gauss() {
  return tabulated<GaussRule, Size>();
}

}  // namespace hugoniot
