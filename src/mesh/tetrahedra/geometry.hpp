// A tetrahedron, as the affine image of the reference element with corners at 0 and 1 on each axis.
#pragma once

#include "data/raw_mesh.hpp"

namespace hugoniot::tetrahedra {

/// The corners of each face, where face f lacks corner 3 - f. They keep their order, so both
/// elements at a face parametrise it alike.
inline constexpr std::array<std::array<int, 3>, 4> face_corners{
    {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}};

/// Returns the point of the reference element that has the coordinates (a, b) in a face.
inline Vector3 on_face(int face, double a, double b) {
  const std::array weights{1 - a - b, a, b};
  Vector3 point{};
  for (int k = 0; k < 3; ++k) {
    if (face_corners[face][k] > 0) point[face_corners[face][k] - 1] = weights[k];
  }
  return point;
}

/// The affine map of one tetrahedron, whose corners may be in either orientation.
class Geometry {
 public:
  explicit Geometry(const std::array<Vector3, 4>& corners) : origin_(corners[0]) {
    for (int axis = 0; axis < 3; ++axis) edges_[axis] = corners[axis + 1] - origin_;
    determinant_ = dot(edges_[0], cross(edges_[1], edges_[2]));
  }

  double signed_volume() const { return determinant_ / 6; }
  double volume() const { return std::abs(signed_volume()); }
  /// Returns the edge of a cube that six such tetrahedra would fill.
  double size() const { return std::cbrt(6 * volume()); }
  double longest_edge() const {
    const auto [a, b, c] = edges_;
    return std::max({norm(a), norm(b), norm(c), norm(a - b), norm(b - c), norm(c - a)});
  }

  Vector3 vector_at(const Vector3& reference) const {
    return reference[0] * edges_[0] + reference[1] * edges_[1] + reference[2] * edges_[2];
  }
  Vector3 point_at(const Vector3& reference) const { return origin_ + vector_at(reference); }
  /// Returns the map whose reference axes are those directions of this one.
  Geometry along(const std::array<Vector3, 3>& directions) const {
    const auto& [a, b, c] = directions;
    return Geometry({Vector3{}, vector_at(a), vector_at(b), vector_at(c)});
  }
  Vector3 centre() const { return point_at({0.25, 0.25, 0.25}); }

  /// Returns the gradient of a reference coordinate in physical space.
  Vector3 gradient(int axis) const {
    return 1 / determinant_ * cross(edges_[(axis + 1) % 3], edges_[(axis + 2) % 3]);
  }
  Vector3 reference_of(const Vector3& x) const {
    return {dot(gradient(0), x - origin_), dot(gradient(1), x - origin_),
            dot(gradient(2), x - origin_)};
  }

  /// Returns the outward normal, times the face's area over the volume.
  Vector3 scaled_normal(int face) const {
    return face < 3 ? -3.0 * gradient(2 - face) : 3.0 * (gradient(0) + gradient(1) + gradient(2));
  }
  Vector3 normal(int face) const { return 1 / norm(scaled_normal(face)) * scaled_normal(face); }

  double inner_radius() const {
    double sum = 0;
    for (int face = 0; face < 4; ++face) sum += norm(scaled_normal(face));
    return 3 / sum;
  }

  /// Returns about the largest eigenvalue of the area-weighted mean of n n^T over the faces: a
  /// little over 1/3 for a regular tetrahedron, and 1 for a flat one.
  double flatness() const {
    std::array<Vector3, 3> matrix{};
    for (int face = 0; face < 4; ++face) {
      const Vector3 share = inner_radius() / 3 * scaled_normal(face);
      for (int row = 0; row < 3; ++row) matrix[row] = matrix[row] + normal(face)[row] * share;
    }
    // The trace of a high power bounds the largest eigenvalue closely.
    for (int squarings = 0; squarings < 4; ++squarings) {
      const std::array<Vector3, 3> old = matrix;
      for (int n = 0; n < 9; ++n) matrix[n / 3][n % 3] = dot(old[n / 3], old[n % 3]);
    }
    return std::pow(matrix[0][0] + matrix[1][1] + matrix[2][2], 1.0 / 16);
  }

 private:
  Vector3 origin_;
  std::array<Vector3, 3> edges_{};
  double determinant_;
};

}  // namespace hugoniot::tetrahedra
