// The cells at a solid's surface, as the library tabulates them. The table covers the whole domain
// and is indexed by place, so ranks, regrids and restarts need not know of it.
#pragma once

#include "kernels/core/mesh.hpp"

namespace hugoniot::solid {

enum class Kind : unsigned char {
  /// The face has no area.
  closed,
  /// It has the sweep's flux, whose stencil has only regular cells.
  plain,
  /// It lies between two fitted cells.
  fitted,
  /// It lies on the domain's boundary, or on the solid.
  side,
  wall
};

/// All members are doubles, since the table is an array of those.
struct FittedFace {
  double kind;
  /// The number of the fitted cell beyond, or of the face among all on the wall.
  double number;
  /// The area over the volume of a regular cell, and the outward normal.
  double area;
  Point<3> normal;
  /// The way from the cell's centroid to the face's.
  Point<3> centre;
  /// A least-squares gradient is the sum of these times the changes to the cells beyond.
  Point<3> weights;

  Kind is() const { return static_cast<Kind>(static_cast<int>(kind)); }
  bool has_neighbour() const { return is() == Kind::plain || is() == Kind::fitted; }
};

/// A cell of the fluid whose corners have moved onto the surface, or whose stencil has such a cell.
struct FittedCell {
  /// Its offset in its patch.
  double cell;
  /// Its volume over that of a regular cell, and the way from its regular centre to its centroid.
  double volume;
  Point<3> shift;
  FittedFace faces[6];
};

/// The status of a cell is one of these, or its number among the fitted cells.
inline constexpr int regular = -2;
inline constexpr int inside = -1;

/// The start of the table. The nodes of the coarsest patches follow. A node is `regular` or
/// `inside` if all its cells are. Otherwise it is the offset of its children's nodes, or on the
/// finest level that of a block: the first and the end of its fitted cells, and then the status of
/// each cell.
struct Table {
  double dim;
  double edge;
  double levels;
  double patches[3];
  /// The offset of the fitted cells.
  double cells;
  /// A point in the fluid, whose initial state fills the solid.
  Point<3> reference;

  static constexpr int block_heading() { return 2; }

  const double* entries() const { return &dim; }

  /// Returns the node of the patch of that level that has the cell of that level.
  int node(const Coordinates& cell, int level) const {
    const auto position = [&](int axis) { return cell[axis] / static_cast<int>(edge); };
    Index root = 0;
    for (int axis = 2; axis >= 0; --axis) {
      root = root * static_cast<Index>(patches[axis]) + (position(axis) >> level);
    }
    auto found = static_cast<int>(entries()[sizeof(Table) / sizeof(double) + root]);
    for (int up = level - 1; up >= 0 && found > 0; --up) {
      int child = 0;
      for (int axis = 0; axis < 3; ++axis) child += (position(axis) >> up & 1) << axis;
      found = static_cast<int>(entries()[found + child]);
    }
    return found;
  }

  /// Returns the status of a cell of the finest level.
  int status(const Coordinates& cell) const {
    const int found = node(cell, static_cast<int>(levels));
    if (found < 0) return found;
    const auto size = static_cast<int>(edge);
    const int offset = cell[0] % size + size * (cell[1] % size + size * (cell[2] % size));
    return static_cast<int>(entries()[found + block_heading() + offset]);
  }

  /// Likewise on any level. The surface lies in coarse cells only while the first mesh takes shape.
  int status(Coordinates cell, int level) const {
    const int finer = static_cast<int>(levels) - level;
    for (int axis = 0; axis < dim; ++axis) cell[axis] = (2 * cell[axis] + 1) << finer >> 1;
    const int found = status(cell);
    return finer > 0 && found >= 0 ? regular : found;
  }

  const FittedCell& fitted(int number) const {
    return reinterpret_cast<const FittedCell*>(entries() + static_cast<Index>(cells))[number];
  }

  /// Returns a cell's volume of fluid over a regular cell's.
  double volume(int status) const {
    return status >= 0 ? fitted(status).volume : status == regular ? 1 : 0;
  }
  Point<3> shift(int status) const { return status >= 0 ? fitted(status).shift : Point<3>{}; }
};

inline const Table& table_of(const Grid& grid) {
  return *reinterpret_cast<const Table*>(grid.solid);
}

}  // namespace hugoniot::solid
