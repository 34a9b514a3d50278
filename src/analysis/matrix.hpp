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

/// The first so many columns that it is square, times the factor, plus the shift on the diagonal.
Matrix square_part(const Matrix& matrix, double factor = 1, double shift = 0);

/// Of square ones.
Matrix product_of(const Matrix& first, const Matrix& second);

/// The largest size of an eigenvalue.
double spectral_radius(Matrix matrix);

/// About the largest imaginary part of the eigenvalues, if their real parts lie between -1 and 1.
/// Chebyshev's polynomials of the matrix grow at that rate.
double distance_from_real_axis(Matrix matrix);

}  // namespace hugoniot::analysis
