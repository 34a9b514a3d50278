// Small dense matrices, and where their eigenvalues lie. Both tests work by repeated squaring, so
// they depend on neither the units of the rows nor a full set of eigenvectors.
#pragma once

#include <vector>

namespace hugoniot::analysis {

struct Matrix {
  Matrix(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(std::size_t{1} * rows * columns) {}

  double& operator()(int row, int column) { return values[row * columns + column]; }
  double operator()(int row, int column) const { return values[row * columns + column]; }

  int rows;
  int columns;
  std::vector<double> values;
};

/// Returns factor * A + shift * I, where A is the square block of the matrix's first columns.
Matrix square_part(const Matrix& matrix, double factor = 1, double shift = 0);

/// Returns the product of two square matrices.
Matrix product_of(const Matrix& first, const Matrix& second);

/// Returns the largest magnitude of an eigenvalue, by Gelfand's formula.
double spectral_radius(Matrix matrix);

/// Estimates the largest imaginary part of the eigenvalues, if their real parts lie between -1 and
/// 1. The Chebyshev polynomials of the matrix grow at that rate.
double distance_from_real_axis(Matrix matrix);

}  // namespace hugoniot::analysis
