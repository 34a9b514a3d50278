// Elements or faces, cut into smaller ones for output.
#pragma once

#include "data/raw_mesh.hpp"

namespace hugoniot::tetrahedra {

/// The subdivision of a triangle or a tetrahedron into equal cells, with `parts` along each edge.
class Subdivision {
 public:
  Subdivision(int corners, int parts);

  /// Returns the centre of each cell, in reference coordinates.
  const std::vector<Vector3>& centres() const { return centres_; }
  Index size() const { return std::ssize(centres_); }

  int corners() const { return corners_; }
  int parts() const { return parts_; }

  /// A corner of cells, as the mean of `parts` corners of the whole simplex, which may repeat.
  using Point = std::vector<int>;
  const std::vector<Point>& points() const { return points_; }
  /// Returns the indices into `points` of the corners of one cell after another.
  const std::vector<int>& connectivity() const { return connectivity_; }

 private:
  void add_cell(std::array<int, 3> place, const std::vector<int>& axes);

  int corners_;
  int parts_;
  std::vector<Point> points_;
  std::vector<int> connectivity_;
  std::vector<Vector3> centres_;
};

}  // namespace hugoniot::tetrahedra
