#include "relativity/spheroidal_poisson.hpp"

#include <numbers>
#include <numeric>

#include "base/linear_solve.hpp"
#include "kernels/numerics/lagrange.hpp"
#include "relativity/sphere.hpp"

namespace hugoniot::relativity {
namespace {

using std::numbers::pi;

double radial_node(int n, int count) { return (1 + std::cos(angle_of(n, count))) / 2; }

/// Returns (1 - A) T_n(2 A - 1).
double radial_basis(int n, double a) { return (1 - a) * std::cos(n * std::acos(2 * a - 1)); }

double fourier_basis(int mode, double phi) {
  const int order = (mode + 1) / 2;
  if (mode == 0) return 1;
  return std::numbers::sqrt2 * (mode % 2 == 1 ? std::cos(order * phi) : std::sin(order * phi));
}

/// Returns the associated Legendre functions of the degrees below `count`, with a mean square of 1.
/// Those of a degree below the order are 0.
std::vector<double> legendre_functions(int order, int count, double cosine) {
  std::vector<double> values(count);
  values[order] = 1;
  for (int m = 1; m <= order; ++m) {
    values[order] *= std::sqrt((1 + 0.5 / m) * (1 - cosine * cosine));
  }
  const auto coupling = [order](double l) {
    return std::sqrt((l * l - order * order) / (4 * l * l - 1));
  };
  for (int l = order + 1; l < count; ++l) {
    const double lower = l > order + 1 ? coupling(l - 1) * values[l - 2] : 0;
    values[l] = (cosine * values[l - 1] - lower) / coupling(l);
  }
  return values;
}

/// Returns A^2 (u'' + coth(xi) u' - m^2 u / sinh(xi)^2 - l (l + 1) u) at a node, for the radial
/// basis function n. Only solutions that are regular at both ends are polynomials, so no row is
/// needed for a boundary condition.
double radial_operator(int node, int n, int count, int degree, int order) {
  const double angle = angle_of(node, count);
  const double a = radial_node(node, count);
  const double t = std::cos(n * angle);
  const double slope = 2 * n * std::sin(n * angle) / std::sin(angle);
  const double bend = (2 * std::cos(angle) * slope - 4 * n * n * t) / std::pow(std::sin(angle), 2);
  const double stretch = std::pow((1 - a * a) / 2, 2);
  return stretch * (a * a * ((1 - a) * bend - 2 * slope) + a * ((1 - a) * slope - t)) -
         (stretch * order * order + a * a * degree * (degree + 1)) * (1 - a) * t;
}

/// The weights that interpolate between Chebyshev's nodes, in their angle.
struct TableStencil {
  static constexpr int nodes = 8;

  int first;
  std::array<double, nodes> weights{};

  TableStencil(double cosine, int count) {
    const double place = std::acos(cosine) / pi * count - 0.5;
    first = std::clamp(static_cast<int>(place) + 1 - nodes / 2, 0, count - nodes);
    for (int n = 0; n < nodes; ++n) weights[n] = lagrange_weight<nodes>(n, place - first);
  }
};

}  // namespace

SpheroidalPoisson::Matrix::Matrix(int height, int width, const auto& entry)
    : rows(height), columns(width) {
  for (int n = 0; n < rows * columns; ++n) values.push_back(entry(n / columns, n % columns));
}

std::vector<double> SpheroidalPoisson::Matrix::times(std::span<const double> blocks,
                                                     std::size_t width) const {
  std::vector<double> result(blocks.size() / columns * rows);
  for (std::size_t row = 0; row < result.size() / width; ++row) {
    const double* factors = &values[row % rows * columns];
    const double* block = &blocks[row / rows * columns * width];
    for (int k = 0; k < columns; ++k) {
      for (std::size_t n = 0; n < width; ++n) {
        result[row * width + n] += factors[k] * block[k * width + n];
      }
    }
  }
  return result;
}

SpheroidalPoisson::SpheroidalPoisson(const Vector3& focus, const Vector3& other_focus, int size)
    : size_(size), centre_(0.5 * (focus + other_focus)), reach_(norm(focus - centre_)) {
  axes_[0] = 1 / reach_ * (focus - centre_);
  const Vector3 across =
      cross(std::abs(axes_[0][2]) < 0.9 ? Vector3{0, 0, 1} : Vector3{1, 0, 0}, axes_[0]);
  axes_[1] = 1 / norm(across) * across;
  axes_[2] = cross(axes_[0], axes_[1]);
  place_points();
  for (int order = 0; order <= modes() / 2; ++order) tabulate_order(order);
}

void SpheroidalPoisson::place_points() {
  for (int n = 0; n < modes() * latitudes() * size_; ++n) {
    const int longitude = n / size_ / latitudes();
    const double phi = 2 * pi * longitude / modes();
    const double eta = angle_of(n / size_ % latitudes(), latitudes());
    const double a = radial_node(n % size_, size_);
    const double sinh_xi = 2 * a / (1 - a * a);
    const Vector3 outwards = std::cos(phi) * axes_[1] + std::sin(phi) * axes_[2];
    points_.push_back(centre_ + reach_ * std::hypot(1, sinh_xi) * std::cos(eta) * axes_[0] +
                      reach_ * sinh_xi * std::sin(eta) * outwards);
    scales_.push_back(-std::pow(a * reach_ * std::hypot(sinh_xi, std::sin(eta)), 2));
  }
}

void SpheroidalPoisson::tabulate_order(int order) {
  std::vector<std::vector<double>> functions;
  std::vector<double> weights;
  for (int n = 0; n < latitudes(); ++n) {
    functions.push_back(legendre_functions(order, degrees(), std::cos(angle_of(n, latitudes()))));
    weights.push_back(fejer_weight(n, latitudes()));
  }
  to_degrees_.emplace_back(degrees(), latitudes(),
                           [&](int l, int n) { return weights[n] * functions[n][l]; });
  from_degrees_.emplace_back(latitudes(), degrees(), [&](int n, int l) { return functions[n][l]; });
  const Matrix identity(size_, size_, [](int i, int j) { return i == j ? 1.0 : 0.0; });
  std::vector<Matrix>& solvers = solvers_.emplace_back();
  for (int degree = 0; degree < degrees(); ++degree) {
    // The inverse of the transpose is the transpose of the inverse, so the storage order is free.
    Matrix& solver = solvers.emplace_back(size_, size_, [&](int node, int n) {
      return radial_operator(node, n, size_, degree, order);
    });
    solver.values = solve_linear(size_, solver.values, identity.values);
  }
}

std::vector<double> SpheroidalPoisson::solve(std::span<const double> source) const {
  std::vector<double> scaled(source.size());
  std::ranges::transform(source, scales_, scaled.begin(), std::multiplies{});
  const std::size_t sheet = scaled.size() / modes();
  const Matrix to_modes(modes(), modes(), [this](int mode, int n) {
    return fourier_basis(mode, 2 * pi * n / modes()) / modes();
  });
  scaled = to_modes.times(scaled, sheet);
  std::vector<double> coefficients;
  for (int mode = 0; mode < modes(); ++mode) {
    const int order = (mode + 1) / 2;
    const std::vector<double> by_degree =
        to_degrees_[order].times(std::span(scaled).subspan(mode * sheet, sheet), size_);
    for (std::span rest(by_degree); const Matrix& solver : solvers_[order]) {
      std::ranges::copy(solver.times(rest.first(size_), 1), std::back_inserter(coefficients));
      rest = rest.subspan(size_);
    }
  }
  return coefficients;
}

std::vector<double> SpheroidalPoisson::at_points(const std::vector<double>& coefficients) const {
  const Matrix to_nodes(
      size_, size_, [this](int node, int n) { return radial_basis(n, radial_node(node, size_)); });
  const std::vector<double> at_nodes = to_nodes.times(coefficients, 1);
  const std::size_t sheet = at_nodes.size() / modes();
  std::vector<double> by_mode;
  for (int mode = 0; mode < modes(); ++mode) {
    std::ranges::copy(from_degrees_[(mode + 1) / 2].times(
                          std::span(at_nodes).subspan(mode * sheet, sheet), size_),
                      std::back_inserter(by_mode));
  }
  const Matrix from_modes(modes(), modes(), [this](int n, int mode) {
    return fourier_basis(mode, 2 * pi * n / modes());
  });
  return from_modes.times(by_mode, by_mode.size() / modes());
}

std::array<double, 3> SpheroidalPoisson::coordinates_of(const Vector3& x) const {
  const double to_focus = norm(x - centre_ - reach_ * axes_[0]) / reach_;
  const double to_other = norm(x - centre_ + reach_ * axes_[0]) / reach_;
  const double cosh_xi = std::max((to_other + to_focus) / 2, 1.0);
  const double cos_eta = std::clamp((to_other - to_focus) / 2, -1.0, 1.0);
  const double phi = std::atan2(dot(x - centre_, axes_[2]), dot(x - centre_, axes_[1]));
  return {std::sqrt((cosh_xi - 1) / (cosh_xi + 1)), cos_eta, phi};
}

double SpheroidalPoisson::at(const std::vector<double>& coefficients, const Vector3& x) const {
  const auto [a, cos_eta, phi] = coordinates_of(x);
  const std::vector<double> factors = Matrix(1, size_, [a = a](int /*row*/, int n) {
                                        return radial_basis(n, a);
                                      }).times(coefficients, 1);
  double sum = 0;
  auto factor = factors.begin();
  for (int mode = 0; mode < modes(); ++mode, factor += degrees()) {
    const std::vector<double> functions = legendre_functions((mode + 1) / 2, degrees(), cos_eta);
    sum += fourier_basis(mode, phi) *
           std::inner_product(functions.begin(), functions.end(), factor, 0.0);
  }
  return sum;
}

std::vector<double> SpheroidalPoisson::tabulated(const std::vector<double>& coefficients) const {
  const int columns = table_columns();
  const std::vector<double> by_degree = Matrix(columns, size_, [columns](int node, int n) {
                                          return radial_basis(n, radial_node(node, columns));
                                        }).times(coefficients, 1);
  const std::size_t sheet = by_degree.size() / modes();
  std::vector<double> table;
  for (int mode = 0; mode < modes(); ++mode) {
    for (int row = 0; row < table_rows(); ++row) {
      const std::vector<double> functions =
          legendre_functions((mode + 1) / 2, degrees(), std::cos(angle_of(row, table_rows())));
      const Matrix sum(1, degrees(), [&](int /*row*/, int degree) { return functions[degree]; });
      std::ranges::copy(sum.times(std::span(by_degree).subspan(mode * sheet, sheet), columns),
                        std::back_inserter(table));
    }
  }
  return table;
}

double SpheroidalPoisson::interpolated(const std::vector<double>& table, const Vector3& x) const {
  const auto [a, cos_eta, phi] = coordinates_of(x);
  const TableStencil rows(cos_eta, table_rows());
  const TableStencil columns(2 * a - 1, table_columns());
  double sum = 0;
  for (int mode = 0; mode < modes(); ++mode) {
    double of_mode = 0;
    for (int row = mode * table_rows() + rows.first; const double weight : rows.weights) {
      const auto first = table.begin() + Index{row++} * table_columns() + columns.first;
      of_mode +=
          weight * std::inner_product(columns.weights.begin(), columns.weights.end(), first, 0.0);
    }
    sum += fourier_basis(mode, phi) * of_mode;
  }
  return sum;
}

/// Far away, 1 - A is the reach over r, and each Chebyshev polynomial is 1.
double SpheroidalPoisson::monopole(const std::vector<double>& coefficients) const {
  return reach_ * std::reduce(coefficients.begin(), coefficients.begin() + size_);
}

}  // namespace hugoniot::relativity
