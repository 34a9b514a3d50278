// Tetrahedra as a file or a mesher gives them, before they are checked and connected.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <hugoniot/equation.hpp>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

using Vector3 = Vector<double, 3>;

inline double dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double norm(const Vector3& a) { return std::sqrt(dot(a, a)); }
inline Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The limit on a mesh, since a rank holds all of it and numbers the faces with an `int`.
inline constexpr std::size_t most_tetrahedra = 50'000'000;

struct RawMesh {
  /// A triangle or a tetrahedron. It is listed once for each of its physical names.
  template <int Corners>
  struct Simplex {
    std::array<int, Corners> vertices;
    /// The index into `volumes` or `surfaces`; -1 for none.
    int name;
    /// The element's number as the user knows it.
    std::int64_t number;
  };

  std::vector<Vector3> points;
  std::vector<Simplex<4>> tetrahedra;
  std::vector<Simplex<3>> triangles;
  Names volumes;
  Names surfaces;
  /// The numbers of the tetrahedra whose edges were not straight.
  std::vector<std::int64_t> curved;

  /// Returns a hash of the simplices' numbers and names that does not depend on their order.
  std::uint64_t hash_of_groups() const;
};

}  // namespace hugoniot
