// Poisson's equation in all of space, for a source that is smooth but at two points (Ansorg,
// Brügmann and Tichy 2004).
//
// Those points are the foci of prolate spheroidal coordinates (xi, eta, phi), in which the
// distances from them are smooth. The Laplacian separates into spherical harmonics of eta and phi.
// The factor of each is (1 - A) times a Chebyshev series in A = tanh(xi / 2), which is 1 at
// infinity.
#pragma once

#include <span>

#include "data/raw_mesh.hpp"

namespace hugoniot::relativity {

class SpheroidalPoisson {
 public:
  /// `size` is the number of polynomials in A. The numbers of harmonics follow from it.
  SpheroidalPoisson(const Vector3& focus, const Vector3& other_focus, int size);

  /// Returns the points at which a source is given.
  const std::vector<Vector3>& points() const { return points_; }
  /// Returns the coefficients of the u that vanishes at infinity and has Laplace u = -source.
  std::vector<double> solve(std::span<const double> source) const;

  std::vector<double> at_points(const std::vector<double>& coefficients) const;
  double at(const std::vector<double>& coefficients, const Vector3& x) const;
  /// Returns each Fourier mode on a fine lattice. A mesh has too many cells to sum the series in
  /// each, and `interpolated` is a hundred times as fast.
  std::vector<double> tabulated(const std::vector<double>& coefficients) const;
  double interpolated(const std::vector<double>& table, const Vector3& x) const;
  /// Returns the limit of r u at infinity.
  double monopole(const std::vector<double>& coefficients) const;

 private:
  /// A table that maps rows of values to other rows.
  struct Matrix {
    int rows = 0;
    int columns = 0;
    std::vector<double> values;

    Matrix(int height, int width, const auto& entry);
    /// Applies it to each of the blocks of `columns` rows, where a row has `width` values.
    std::vector<double> times(std::span<const double> blocks, std::size_t width) const;
  };

  /// Fourier mode k has the order (k + 1) / 2, and is a sine if k is even and not 0.
  int modes() const { return 2 * (2 + size_ / 10) + 1; }
  /// Unlike Chebyshev's polynomials, the harmonics have no finer detail near the foci.
  int degrees() const { return size_ * size_ / 10; }
  int latitudes() const { return 2 * degrees(); }
  /// The lattice is even in eta and in the angle of the Chebyshev series.
  int table_rows() const { return 3 * degrees(); }
  int table_columns() const { return 5 * size_; }
  /// Returns A, cos(eta) and phi.
  std::array<double, 3> coordinates_of(const Vector3& x) const;
  void place_points();
  void tabulate_order(int order);

  int size_;
  Vector3 centre_;
  /// Half the distance between the foci, and axes of which the first runs through them.
  double reach_;
  std::array<Vector3, 3> axes_{};
  /// The points, by longitude, latitude and A. Coefficients go by mode, degree and polynomial.
  std::vector<Vector3> points_;
  /// The factor of the source in the separated equation, at each point.
  std::vector<double> scales_;
  // For each order, the Legendre transform and its inverse, and each degree's radial solver.
  std::vector<Matrix> to_degrees_;
  std::vector<Matrix> from_degrees_;
  std::vector<std::vector<Matrix>> solvers_;
};

}  // namespace hugoniot::relativity
