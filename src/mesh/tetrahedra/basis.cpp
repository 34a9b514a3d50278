#include "mesh/tetrahedra/basis.hpp"

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/linear_solve.hpp"
#include "kernels/numerics/gauss.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// Returns w^n P_n^(alpha,0)(u / w) for the Jacobi polynomial of degree n, with no pole at w = 0.
template <class Number>
Number jacobi(int degree, double alpha, Number u, Number w) {
  Number before = 1;
  Number value = 0.5 * ((alpha + 2) * u + alpha * w);
  for (int n = 2; n <= degree; ++n) {
    const double sum = 2 * n + alpha;
    const Number next = ((sum - 1) * (sum * (sum - 2) * u + alpha * alpha * w) * value -
                         2 * (n + alpha - 1) * (n - 1) * sum * w * w * before) /
                        (2 * n * (n + alpha) * (sum - 2));
    before = std::exchange(value, next);
  }
  return degree == 0 ? Number(1) : value;
}

/// Returns the values of all basis functions at a point. In two dimensions, z is 0.
template <class Number>
std::vector<Number> dubiner(int dim, int order, const std::array<Number, 3>& point) {
  const auto [x, y, z] = point;
  std::vector<Number> values;
  for (int degree = 0; degree < order; ++degree) {
    for (int r = 0; r <= (dim == 3 ? degree : 0); ++r) {
      for (int q = 0; q + r <= degree; ++q) {
        const int p = degree - q - r;
        const double norm = (2 * p + 1) * (p + q + 1) * (dim == 3 ? (2 * degree + 3) / 3.0 : 1);
        values.push_back(std::sqrt(norm) * jacobi(p, 0, 2.0 * x - (1.0 - y - z), 1.0 - y - z) *
                         jacobi(q, 2 * p + 1, 2.0 * y - (1.0 - z), 1.0 - z) *
                         jacobi(r, 2 * (p + q + 1), 2.0 * z - 1.0, Number(1)));
      }
    }
  }
  return values;
}

/// Returns the matrix of the mean products of `rows(point)` and `columns(point)`.
std::vector<double> mean_products(const std::vector<WeightedPoint>& rule, const auto& rows,
                                  const auto& columns) {
  std::vector<double> matrix;
  for (const auto& [at, weight] : rule) {
    const std::vector<double> left = rows(at);
    const std::vector<double> right = columns(at);
    matrix.resize(left.size() * right.size());
    for (std::size_t n = 0; n < matrix.size(); ++n) {
      matrix[n] += weight * left[n % left.size()] * right[n / left.size()];
    }
  }
  std::ranges::replace_if(matrix, [](double entry) { return std::abs(entry) < 1e-10; }, 0.0);
  return matrix;
}

/// Returns the barycentric coordinates of the node with that multi-index, by the recursion of Isaac
/// (2020): a weighted mean of its nodes on the faces, with Chebyshev's points on the edges.
std::vector<double> recursive_node(const std::vector<int>& index) {
  const int degree = std::reduce(index.begin(), index.end());
  std::vector<double> node(index.size(), 1.0 / static_cast<double>(index.size()));
  if (index.size() == 1 || degree == 0) return node;
  std::ranges::fill(node, 0);
  double total = 0;
  for (int left_out = 0; left_out < std::ssize(index); ++left_out) {
    const double weight = (1 + std::cos(std::numbers::pi * index[left_out] / degree)) / 2;
    std::vector<int> of_face = index;
    of_face.erase(of_face.begin() + left_out);
    for (int k = 0; const double share : recursive_node(of_face)) {
      k += k == left_out ? 1 : 0;
      node[k++] += weight * share;
    }
    total += weight;
  }
  for (double& share : node) share /= total;
  return node;
}

}  // namespace

std::vector<WeightedPoint> triangle_rule(int count) {
  const GaussRule line(count);
  std::vector<WeightedPoint> rule;
  for (int j = 0; j < count; ++j) {
    const double y = 0.5 + line.node[j];
    for (int i = 0; i < count; ++i) {
      rule.push_back(
          {{(0.5 + line.node[i]) * (1 - y), y, 0}, 2 * line.weight[i] * line.weight[j] * (1 - y)});
    }
  }
  return rule;
}

std::vector<WeightedPoint> tetrahedron_rule(int count) {
  const GaussRule line(count);
  std::vector<WeightedPoint> rule;
  for (int k = 0; k < count; ++k) {
    const double rest = 0.5 - line.node[k];
    for (const auto& [at, weight] : triangle_rule(count)) {
      rule.push_back(
          {{at[0] * rest, at[1] * rest, 1 - rest}, 3 * weight * line.weight[k] * rest * rest});
    }
  }
  return rule;
}

std::vector<double> Basis::values(const Vector3& reference) const {
  return dubiner<double>(3, order_, {reference[0], reference[1], reference[2]});
}

std::vector<double> Basis::face_values(const Vector3& at) const {
  return dubiner<double>(2, order_, {at[0], at[1], 0});
}

/// Complex-step differentiation gives a polynomial's slope without cancellation.
std::vector<double> Basis::derivative(const Vector3& direction) const {
  const auto slopes = [&](const Vector3& at) {
    constexpr double step = 0x1p-60;
    std::array<std::complex<double>, 3> point;
    for (int axis = 0; axis < 3; ++axis) point[axis] = {at[axis], step * direction[axis]};
    std::vector<double> found;
    for (const std::complex<double> value : dubiner(3, order_, point)) {
      found.push_back(value.imag() / step);
    }
    return found;
  };
  return mean_products(
      tetrahedron_rule(order_ + 1), [this](const Vector3& at) { return values(at); }, slopes);
}

std::vector<double> Basis::trace(int face) const {
  return mean_products(
      triangle_rule(order_), [this](const Vector3& at) { return face_values(at); },
      [&](const Vector3& at) { return values(on_face(face, at[0], at[1])); });
}

std::vector<double> Basis::corner_product(int corner) const {
  const auto products = [&](const Vector3& at) {
    std::vector<double> found = values(at);
    for (double& value : found) value *= corner == 0 ? 1 - at[0] - at[1] - at[2] : at[corner - 1];
    return found;
  };
  return mean_products(
      tetrahedron_rule(order_ + 1), [this](const Vector3& at) { return values(at); }, products);
}

std::vector<Vector3> Basis::nodes() const {
  const int degree = order_ - 1;
  std::vector<Vector3> all;
  for (int k = 0; k <= degree; ++k) {
    for (int j = 0; j + k <= degree; ++j) {
      for (int i = 0; i + j + k <= degree; ++i) {
        const std::vector<double> node = recursive_node({i, j, k, degree - i - j - k});
        all.push_back({node[0], node[1], node[2]});
      }
    }
  }
  return all;
}

std::vector<double> Basis::to_nodes() const {
  const auto count = static_cast<std::size_t>(size());
  std::vector<double> matrix(count * count);
  for (std::size_t row = 0; const Vector3& node : nodes()) {
    for (std::size_t column = 0; const double value : values(node)) {
      matrix[row + count * column++] = value;
    }
    ++row;
  }
  return matrix;
}

std::vector<double> Basis::from_nodes() const {
  const auto count = static_cast<std::size_t>(size());
  std::vector<double> identity(count * count);
  for (std::size_t n = 0; n < count; ++n) identity[n * (count + 1)] = 1;
  return solve_linear(size(), to_nodes(), identity);
}

}  // namespace hugoniot::tetrahedra
