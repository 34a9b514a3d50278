// The one-dimensional DGSEM operators on an element of length 1: trace, derivative and lift.
//
// Each uses the even-odd decomposition, which halves the multiplications and keeps mirror symmetry
// to the bit. Even parts are taken relative to the end values, so a constant is treated exactly.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/numerics/gauss.hpp"

namespace hugoniot::dg {

/// A weighted sum of a line's values, as weights for the sums and differences of mirrored pairs.
struct Row {
  double even[most_nodes / 2 + 2] = {};
  double odd[most_nodes / 2 + 2] = {};

  static constexpr Row of(int size, const double* weights) {
    Row row;
    for (int j = 0; 2 * j < size; ++j) {
      const int mirrored = size - 1 - j;
      row.even[j] = (weights[mirrored] + weights[j]) / (j == mirrored ? 4 : 2);
      row.odd[j] = (weights[mirrored] - weights[j]) / 2;
    }
    return row;
  }
};

struct LineOperators {
  /// The weights that extrapolate to the upper end.
  Row trace;
  Row slope_at_end;
  Row slope[most_nodes];
  /// The weak derivative. It acts on the fluxes at the lower face, the nodes and the upper face.
  Row loss[most_nodes];
  /// What a node loses for each unit of flux out of the upper face.
  double lift[most_nodes] = {};

  constexpr explicit LineOperators(const GaussRule& rule) {
    const int size = rule.size;
    double weights[most_nodes + 2] = {};
    for (int i = 0; i < size; ++i) {
      weights[i] = rule.lagrange(i, 0.5);
      lift[i] = weights[i] / rule.weight[i];
    }
    trace = Row::of(size, weights);
    for (int i = 0; i < size; ++i) weights[i] = rule.slope_at(i, 0.5);
    slope_at_end = Row::of(size, weights);
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) weights[j] = rule.slope(j, i);
      slope[i] = Row::of(size, weights);
      for (int j = 0; j < size; ++j) {
        weights[j + 1] = -rule.weight[j] * rule.slope(i, j) / rule.weight[i];
      }
      weights[0] = -lift[size - 1 - i];
      weights[size + 1] = lift[i];
      loss[i] = Row::of(size + 2, weights);
    }
  }
};

template <int Nodes>
const LineOperators& line_operators() {
  return tabulated<LineOperators, Nodes>();
}

/// The values `at(0)` to `at(Size - 1)`, in mirrored pairs.
template <class Real, int Size>
class EvenOdd {
 public:
  explicit EvenOdd(const auto& at) : ends_(at(0) + at(Size - 1)) {
    HUGONIOT_UNROLL_ALL
    for (int j = 0; 2 * j < Size; ++j) {
      sums_[j] = (at(j) + at(Size - 1 - j)) - ends_;
      differences_[j] = at(Size - 1 - j) - at(j);
    }
  }

  Real mean_of_ends() const { return Real(0.5) * ends_; }

  /// Returns the even part of the weighted sum, less `mean_of_ends()` times the sum of the weights.
  Real even(const Row& row) const {
    if constexpr (Size < 3) {
      return 0;
    } else {
      Real sum = Real(row.even[1]) * sums_[1];
      HUGONIOT_UNROLL_ALL
      for (int j = 2; 2 * j < Size; ++j) sum = fma(Real(row.even[j]), sums_[j], sum);
      return sum;
    }
  }

  Real odd(const Row& row) const {
    Real sum = Real(row.odd[0]) * differences_[0];
    HUGONIOT_UNROLL_ALL
    for (int j = 1; j < Size / 2; ++j) sum = fma(Real(row.odd[j]), differences_[j], sum);
    return sum;
  }

 private:
  Real ends_;
  Vector<Real, (Size + 1) / 2> sums_{};
  Vector<Real, (Size + 1) / 2> differences_{};
};

template <class Real, int Nodes>
struct Line {
  /// Extrapolates the nodal values `at(i)` to the end that `i` runs towards.
  template <class T>
  static T trace(const auto& at) {
    // Load each node once, since the loop over a large system's unknowns is not unrolled.
    Vector<decltype(at(0)), Nodes> nodes;
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < Nodes; ++i) nodes[i] = at(i);
    T result{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < result.size; ++k) {
      const EvenOdd<Real, Nodes> values([&](int i) { return nodes[i][k]; });
      const Row& row = line_operators<Nodes>().trace;
      result[k] = values.mean_of_ends() + (values.even(row) + values.odd(row));
    }
    return result;
  }

  /// Returns the derivative at that end, in the direction of `i`.
  template <class T>
  static T slope_at_end(const auto& at) {
    T result{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < T::size; ++k) {
      const EvenOdd<Real, Nodes> values([&](int i) { return at(i)[k]; });
      const Row& row = line_operators<Nodes>().slope_at_end;
      result[k] = values.even(row) + values.odd(row);
    }
    return result;
  }

  template <class T>
  static Vector<T, Nodes> slopes(const Vector<T, Nodes>& values) {
    return differentiate<T, Nodes>(line_operators<Nodes>().slope,
                                   [&](int i, int k) { return values[i][k]; });
  }

  /// Returns the weak derivative, from the fluxes at the lower face, the nodes and the upper face.
  template <class T>
  static Vector<T, Nodes> losses(const Vector<T, Nodes + 2>& fluxes) {
    return differentiate<T, Nodes + 2>(line_operators<Nodes>().loss,
                                       [&](int i, int k) { return fluxes[i][k]; });
  }

  /// Returns the value at node i plus the lifted terms of both faces. The nearer comes last, so
  /// that mirroring changes no bit.
  template <class T>
  static T lifted(int i, T value, const T& below, const T& above) {
    const auto of_below = static_cast<Real>(line_operators<Nodes>().lift[Nodes - 1 - i]);
    const auto of_above = static_cast<Real>(line_operators<Nodes>().lift[i]);
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < T::size; ++k) {
      value[k] = 2 * i + 1 == Nodes ? fma(of_above, below[k] + above[k], value[k])
                 : 2 * i < Nodes    ? fma(of_below, below[k], fma(of_above, above[k], value[k]))
                                    : fma(of_above, above[k], fma(of_below, below[k], value[k]));
    }
    return value;
  }

  // These two act at one node, chosen at run time. `at(i, k)` is component k of value i.
  template <class T>
  static T slope(int node, const auto& at) {
    return differentiate_at<T, Nodes>(line_operators<Nodes>().slope, node, at);
  }
  template <class T>
  static T loss(int node, const auto& at) {
    return differentiate_at<T, Nodes + 2>(line_operators<Nodes>().loss, node, at);
  }

 private:
  template <class T, int Size>
  static T differentiate_at(const Row* rows, int node, const auto& at) {
    const Row row = rows[min(node, Nodes - 1 - node)];
    const Real sign = 2 * node < Nodes ? 1 : -1;
    const bool is_middle = Nodes % 2 == 1 && node == Nodes / 2;
    T result;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < T::size; ++k) {
      const EvenOdd<Real, Size> values([&](int i) { return at(i, k); });
      const Real odd = values.odd(row);
      result[k] = is_middle ? odd : fma(sign, values.even(row), odd);
    }
    return result;
  }

  template <class T, int Size>
  static Vector<T, Nodes> differentiate(const Row* rows, const auto& at) {
    Vector<T, Nodes> result{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < T::size; ++k) {
      const EvenOdd<Real, Size> values([&](int i) { return at(i, k); });
      HUGONIOT_UNROLL_ALL
      for (int i = 0; 2 * i < Nodes; ++i) {
        const Real odd = values.odd(rows[i]);
        const Real even = values.even(rows[i]);
        const bool is_middle = 2 * i + 1 == Nodes;
        result[i][k] = is_middle ? odd : odd + even;
        if (!is_middle) result[Nodes - 1 - i][k] = odd - even;
      }
    }
    return result;
  }
};

}  // namespace hugoniot::dg
