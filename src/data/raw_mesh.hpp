// Tetrahedra as a file or a mesher gives them, before they are checked and connected. Each rank
// has a share of them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <hugoniot/equation.hpp>
#include <vector>

#include "base/text.hpp"
#include "kernels/core/launch.hpp"

namespace hugoniot {

using Vector3 = Vector<double, 3>;

inline double dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double norm(const Vector3& a) { return std::sqrt(dot(a, a)); }
inline Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The limit on a rank's part of a mesh, since it numbers its faces and their waves with an `int`.
inline constexpr Index most_tetrahedra_of_rank = 200'000'000;

struct Vertex {
  /// A number that is the same on all ranks. It orders the corners of every element.
  Index id;
  Vector3 at;
};

template <std::size_t Corners>
std::array<Index, Corners> sorted_ids(const std::array<Vertex, Corners>& corners) {
  std::array<Index, Corners> ids{};
  std::ranges::transform(corners, ids.begin(), &Vertex::id);
  std::ranges::sort(ids);
  return ids;
}

struct RawMesh {
  /// A triangle or a tetrahedron. It is listed once for each of its physical names.
  template <std::size_t Corners>
  struct Simplex {
    /// The indices into `points`.
    std::array<int, Corners> vertices;
    /// The index into `volumes` or `surfaces`; -1 for none.
    int name;
    /// The element's number as the user knows it.
    Index number;
    /// A number that orders the listings of all ranks.
    Index listing;
  };

  std::vector<Vertex> points;
  std::vector<Simplex<4>> tetrahedra;
  std::vector<Simplex<3>> triangles;
  /// The tetrahedra whose edges were not straight.
  std::vector<Simplex<4>> curved;

  // The rest is the same on all ranks.
  Names volumes;
  Names surfaces;
  /// A hash of the simplices' numbers and names that does not depend on their order.
  Bits hash_of_groups = 0;

  template <std::size_t Corners>
  std::array<Vertex, Corners> corners_of(const Simplex<Corners>& simplex) const {
    std::array<Vertex, Corners> corners{};
    std::ranges::transform(simplex.vertices, corners.begin(), [this](int n) { return points[n]; });
    return corners;
  }
};

}  // namespace hugoniot
