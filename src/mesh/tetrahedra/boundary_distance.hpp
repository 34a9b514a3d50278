#pragma once

#include <span>

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::tetrahedra {

/// A hierarchy of bounding spheres that finds the nearest point on a set of faces.
class BoundaryDistance {
 public:
  struct Triangle {
    std::array<Vector3, 3> corners;
    int face;
  };

  static std::vector<Triangle> triangles_of(const Mesh& mesh, const std::vector<int>& faces);
  explicit BoundaryDistance(std::vector<Triangle> triangles);

  struct Nearest {
    double distance;
    Vector3 point{};
    int face = -1;
  };

  /// Returns the nearest point, on the first face that has it. If it is not within `most`, only
  /// that distance is returned.
  Nearest nearest_to(const Vector3& x, double most = HUGE_VAL) const {
    return triangles_.empty() ? Nearest{most} : search(1, triangles_, x, {most});
  }

 private:
  struct Sphere {
    Vector3 centre;
    double radius;
  };

  // Node n has the children 2 n and 2 n + 1, each with half of its triangles.
  void build(std::size_t node, std::span<Triangle> own);
  Nearest search(std::size_t node, std::span<const Triangle> own, const Vector3& x,
                 Nearest best) const;

  std::vector<Triangle> triangles_;
  std::vector<Sphere> spheres_;
};

}  // namespace hugoniot::tetrahedra
