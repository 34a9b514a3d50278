#pragma once

#include "mesh/tetrahedra/mesh.hpp"
#include "mesh/tetrahedra/subdivision.hpp"

namespace hugoniot::tetrahedra {

/// The cells into which some elements or faces are subdivided, with the points that they share.
/// Tetrahedra are right-handed, and triangles face outwards. It is the same on any ranks.
class CellGrid {
 public:
  /// Collective. The arguments must outlive the grid.
  CellGrid(const Mesh& mesh, const Selection& wholes, const Subdivision& subdivision);

  int corners() const { return subdivision_.corners(); }
  /// Returns a table of the points' coordinates.
  SharedRows points() const;
  /// Returns a table with a row for each whole, which has the points of one cell after another.
  SharedRows connectivity() const;

 private:
  Vertex corner_of(int whole, int corner) const;
  Vector3 position(int whole, Index point) const;
  Index each() const { return std::ssize(subdivision_.points()); }

  const Mesh& mesh_;
  const Selection& wholes_;
  const Subdivision& subdivision_;
  /// The number of each point of each of this rank's wholes.
  std::vector<Index> numbers_;
  Index count_ = 0;
  /// The points that first appear in this rank's wholes: their numbers, and their places in
  /// `numbers_`.
  std::vector<Index> own_;
  std::vector<Index> own_places_;
};

}  // namespace hugoniot::tetrahedra
