#include "mesh/tetrahedra/subdivision.hpp"

#include <map>
#include <numeric>

#include "case/limits.hpp"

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
  std::vector<Corner> found(corners_);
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
  cell_corners_.insert(cell_corners_.end(), found.begin(), found.end());
  centres_.push_back(1.0 / (parts_ * corners_) * sum);
}

CellGrid Subdivision::grid(const Mesh& mesh, const std::vector<int>& wholes) const {
  CellGrid grid{corners_, {}, {}};
  std::map<std::array<int, limits::subdivisions>, std::int64_t> numbers;
  const auto add_corner = [&](int whole, const Corner& corner) {
    std::array<int, limits::subdivisions> vertices{};
    Vector3 point{};
    for (int n = 0; n < parts_; ++n) {
      vertices[n] = corners_ == 4 ? mesh.elements[whole].vertices[corner[n]]
                                  : mesh.vertices_of_face(whole)[corner[n]];
      point = point + 1.0 / parts_ * mesh.points[vertices[n]];
    }
    const auto [entry, is_new] = numbers.try_emplace(vertices, std::ssize(numbers));
    if (is_new) grid.points.push_back(point);
    grid.connectivity.push_back(entry->second);
  };
  for (const int whole : wholes) {
    for (auto corner = cell_corners_.begin(); corner != cell_corners_.end();) {
      for (int k = 0; k < corners_; ++k) add_corner(whole, *corner++);
      const auto cell = grid.connectivity.end() - corners_;
      const auto edge = [&](int k) { return grid.points[cell[k]] - grid.points[cell[0]]; };
      const Vector3 upwards = corners_ == 4 ? edge(3) : mesh.geometry(whole / 4).normal(whole % 4);
      if (dot(cross(edge(1), edge(2)), upwards) < 0) std::swap(cell[1], cell[2]);
    }
  }
  return grid;
}

}  // namespace hugoniot::tetrahedra
