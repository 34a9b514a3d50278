#include "mesh/tetrahedra/subdivision.hpp"

#include <numeric>

namespace hugoniot::tetrahedra {

/// Freudenthal's subdivision: the simplex is the part of a lattice with parts >= a >= b >= c, whose
/// cubes are cut along all paths from their least corner to their greatest.
Subdivision::Subdivision(int corners, int parts) : corners_(corners), parts_(parts) {
  std::vector<int> axes(corners - 1);
  std::iota(axes.begin(), axes.end(), 0);
  for (int cube = 0; cube < parts * parts * (corners == 4 ? parts : 1); ++cube) {
    for (bool more = true; more; more = std::ranges::next_permutation(axes).found) {
      add_cell({cube % parts, cube / parts % parts, cube / parts / parts}, axes);
    }
  }
}

void Subdivision::add_cell(std::array<int, 3> place, const std::vector<int>& axes) {
  std::vector<Point> found(corners_);
  Vector3 sum{};
  for (int k = 0; k < corners_; ++k) {
    if (k > 0) ++place[axes[k - 1]];
    const std::array weights{parts_ - place[0], place[0] - place[1], place[1] - place[2], place[2]};
    if (std::ranges::min(weights) < 0) return;
    for (int corner = 0; corner < 4; ++corner) {
      found[k].insert(found[k].end(), weights[corner], corner);
    }
    for (int axis = 0; axis < 3; ++axis) sum[axis] += weights[axis + 1];
  }
  for (const Point& point : found) {
    connectivity_.push_back(static_cast<int>(std::ranges::find(points_, point) - points_.begin()));
    if (connectivity_.back() == std::ssize(points_)) points_.push_back(point);
  }
  centres_.push_back(1.0 / (parts_ * corners_) * sum);
}

}  // namespace hugoniot::tetrahedra
