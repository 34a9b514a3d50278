#include "analysis/matrix.hpp"

#include <algorithm>
#include <cmath>

namespace hugoniot::analysis {
namespace {

constexpr int squarings = 14;

/// Divides the matrix by its largest magnitude, and returns the logarithm of that.
double normalise(Matrix& matrix) {
  double largest = 0;
  for (const double value : matrix.values) largest = std::max(largest, std::abs(value));
  for (double& value : matrix.values) value /= largest > 0 ? largest : 1;
  return std::log(largest);
}

}  // namespace

Matrix square_part(const Matrix& matrix, double factor, double shift) {
  Matrix part(matrix.rows, matrix.rows);
  for (int i = 0; i < part.rows; ++i) {
    for (int j = 0; j < part.rows; ++j) part(i, j) = factor * matrix(i, j) + (i == j ? shift : 0);
  }
  return part;
}

Matrix product_of(const Matrix& first, const Matrix& second) {
  Matrix product(first.rows, first.rows);
  for (int i = 0; i < first.rows; ++i) {
    for (int k = 0; k < first.rows; ++k) {
      if (first(i, k) == 0) continue;
      for (int j = 0; j < first.rows; ++j) product(i, j) += first(i, k) * second(k, j);
    }
  }
  return product;
}

double spectral_radius(Matrix matrix) {
  double logarithm = normalise(matrix);
  for (int n = 1; n <= 2 * squarings; ++n) {
    matrix = product_of(matrix, matrix);
    logarithm += std::ldexp(normalise(matrix), -n);
  }
  return std::exp(logarithm);
}

double distance_from_real_axis(Matrix matrix) {
  // The Chebyshev polynomial of degree 2^n is matrix * exp(logarithm).
  double logarithm = 0;
  for (int n = 0; n < squarings; ++n) {
    matrix = square_part(product_of(matrix, matrix), 2, -std::exp(-2 * logarithm));
    logarithm = 2 * logarithm + std::max(normalise(matrix), -100.0);
  }
  return std::max(std::ldexp(logarithm, -squarings), 0.0);
}

}  // namespace hugoniot::analysis
