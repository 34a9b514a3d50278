// Elements or faces, cut into smaller ones for output.
#pragma once

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::tetrahedra {

/// Cells that share their points.
struct CellGrid {
  int corners;
  std::vector<Vector3> points;
  std::vector<std::int64_t> connectivity;
};

/// The subdivision of a triangle or a tetrahedron into equal cells, with `parts` along each edge.
class Subdivision {
 public:
  Subdivision(int corners, int parts);

  /// Returns the centre of each cell, in reference coordinates.
  const std::vector<Vector3>& centres() const { return centres_; }
  Index size() const { return std::ssize(centres_); }

  /// Subdivides these elements or faces. Tetrahedra are right-handed, and triangles face outwards.
  CellGrid grid(const Mesh& mesh, const std::vector<int>& wholes) const;

 private:
  /// A cell's corner, as the mean of some corners of the whole simplex, which may repeat.
  using Corner = std::vector<int>;

  void add_cell(std::array<int, 3> place, const std::vector<int>& axes);

  int corners_;
  int parts_;
  std::vector<Corner> cell_corners_;
  std::vector<Vector3> centres_;
};

}  // namespace hugoniot::tetrahedra
