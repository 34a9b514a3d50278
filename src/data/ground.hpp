#pragma once

#include <optional>

#include "data/raw_mesh.hpp"

namespace hugoniot {

/// The top of a mesh of tetrahedra, as a function of x and y. Every rank has all of it.
class Ground {
 public:
  using Triangle = std::array<Vector3, 3>;

  /// `up` is 1 if z points up, and -1 if it points down. Collective.
  Ground(const RawMesh& mesh, int up);
  Ground(std::vector<Triangle> triangles, int up);

  /// Returns the z of the top, or nothing if no element lies above or below the point.
  std::optional<double> z_at(double x, double y) const;

 private:
  void sort_into_bins();
  int bin_along(int axis, double coordinate) const;

  int up_;
  /// The boundary faces that look upwards.
  std::vector<Triangle> triangles_;
  // A square grid over x and y lists the triangles that may touch each of its bins.
  int bins_along_ = 1;
  std::array<double, 2> lower_{HUGE_VAL, HUGE_VAL};
  std::array<double, 2> upper_{-HUGE_VAL, -HUGE_VAL};
  std::vector<std::vector<int>> bins_;
};

}  // namespace hugoniot
