#include "relativity/expansion.hpp"

#include "relativity/variables.hpp"

namespace hugoniot::relativity {
namespace {

/// A symmetric matrix, by its rows.
using Rows = std::array<Vector3, 3>;

Vector3 times(const Rows& rows, const Vector3& v) {
  return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
}

/// The physical metric with its derivatives, and the extrinsic curvature.
struct Slice {
  Rows metric{};
  /// The gradient of each component of the metric.
  std::array<Rows, 3> slopes{};
  Rows curvature{};

  /// Takes them at that offset from the jets' place.
  Slice(std::span<const Jet> state, const Vector3& offset) {
    const auto value = [&](int k) { return state[k].value + dot(state[k].first, offset); };
    const auto gradient = [&](int k) {
      Vector3 sum = state[k].first;
      for (int n = 0; n < 9; ++n) {
        sum[n / 3] += state[k].second[tensor_index(3, n / 3, n % 3)] * offset[n % 3];
      }
      return sum;
    };
    const double scale = 1 / (value(unknown::w) * value(unknown::w));
    const Vector3 stretch = 2 / value(unknown::w) * gradient(unknown::w);
    const double trace = value(unknown::k_hat) + 2 * value(unknown::theta);
    for (int i = 0; i < 3; ++i) {
      for (int j = i; j < 3; ++j) {
        const int n = tensor_index(3, i, j);
        metric[i][j] = metric[j][i] = scale * value(unknown::metric + n);
        slopes[i][j] = slopes[j][i] =
            scale * gradient(unknown::metric + n) - metric[i][j] * stretch;
        curvature[i][j] = curvature[j][i] =
            scale * value(unknown::trace_free_curvature + n) + trace / 3 * metric[i][j];
      }
    }
  }
};

/// Returns the second partial derivatives of r - h.
double second_derivative(const SphereNode& node, const SurfaceJet& h, int i, int j) {
  const auto pair = [&](int a, int b) {
    return node.frame[a][i] * node.frame[b][j] + node.frame[b][i] * node.frame[a][j];
  };
  return (h[1] * pair(0, 1) + h[2] * pair(0, 2) + (h[0] - h[3]) / 2 * pair(1, 1) -
          h[4] * pair(1, 2) + (h[0] - h[5]) / 2 * pair(2, 2)) /
         (h[0] * h[0]);
}

}  // namespace

SurfaceElement surface_element(const SphereNode& node, const SurfaceJet& h,
                               std::span<const Jet> state, double sampled) {
  const auto& [radial, south, east] = node.frame;
  const auto [metric, slopes, curvature] = Slice(state, (h[0] - sampled) * radial);
  const double determinant = dot(metric[0], cross(metric[1], metric[2]));
  Rows inverse{};
  for (int i = 0; i < 3; ++i) {
    inverse[i] = 1 / determinant * cross(metric[(i + 1) % 3], metric[(i + 2) % 3]);
  }
  const Vector3 gradient = radial - 1 / h[0] * (h[1] * south + h[2] * east);
  const double length = std::sqrt(dot(gradient, times(inverse, gradient)));
  const Vector3 normal = 1 / length * times(inverse, gradient);
  double expansion = 0;
  double flat_trace = 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      double connection = -dot(slopes[i][j], normal) / 2;
      for (int k = 0; k < 3; ++k) connection += normal[k] * slopes[k][i][j];
      const double tangential = inverse[i][j] - normal[i] * normal[j];
      expansion +=
          tangential * (second_derivative(node, h, i, j) / length - connection - curvature[i][j]);
      flat_trace += tangential * (south[i] * south[j] + east[i] * east[j]);
    }
  }
  return {2 * h[0] * h[0] * length / flat_trace * expansion,
          std::sqrt(determinant) * length * h[0] * h[0], times(curvature, normal)};
}

}  // namespace hugoniot::relativity
