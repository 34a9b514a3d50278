// The modal basis of Dubiner (1991) on the reference tetrahedron and its faces. Up to a factor,
//
//   phi_pqr = P_p^(0,0)(a) (1-y-z)^p P_q^(2p+1,0)(b) (1-z)^q P_r^(2p+2q+2,0)(2z - 1),
//
// with the Jacobi polynomials P, a = 2x / (1-y-z) - 1 and b = 2y / (1-z) - 1. The functions are
// orthogonal, ordered by degree, and have the mean square 1, so the first coefficient is the mean.
#pragma once

#include "mesh/tetrahedra/geometry.hpp"

namespace hugoniot::tetrahedra {

/// A quadrature point. The weights of a rule add up to 1.
struct WeightedPoint {
  Vector3 at;
  double weight;
};

/// Collapsed Gauss-Legendre rules with `count` points along each axis. They are exact to degree 2
/// count - 2 on the triangle, which has z = 0, and to 2 count - 3 on the tetrahedron.
std::vector<WeightedPoint> triangle_rule(int count);
std::vector<WeightedPoint> tetrahedron_rule(int count);

/// The reference directions with the sparsest derivative matrices. At order 6 these have 924
/// entries, and those of the three axes have 1,708.
inline constexpr std::array<Vector3, 3> sparse_directions{{{1, 0, 0}, {0, 1, -1}, {1, -2, 0}}};

/// The basis of all degrees below `order`. Its matrices are column-major, with exact zeros.
class Basis {
 public:
  explicit Basis(int order) : order_(order) {}

  int order() const { return order_; }
  int size() const { return order_ * (order_ + 1) * (order_ + 2) / 6; }
  int face_size() const { return order_ * (order_ + 1) / 2; }

  std::vector<double> values(const Vector3& reference) const;
  /// Returns the values of the face's basis functions at its coordinates (x, y).
  std::vector<double> face_values(const Vector3& at) const;

  /// Returns the matrix that differentiates a function's coefficients along a reference direction.
  std::vector<double> derivative(const Vector3& direction) const;
  /// Returns the matrix that maps a function's coefficients to those of its trace on a face.
  std::vector<double> trace(int face) const;
  /// Returns the matrix that multiplies a function by the barycentric coordinate of a corner.
  std::vector<double> corner_product(int corner) const;

  /// Returns as many points as there are functions, which suit an interpolation.
  std::vector<Vector3> nodes() const;
  /// Return the matrix that maps coefficients to the values at the nodes, and its inverse.
  std::vector<double> to_nodes() const;
  std::vector<double> from_nodes() const;

 private:
  int order_;
};

}  // namespace hugoniot::tetrahedra
