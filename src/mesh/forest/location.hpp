// From a point to the cell that holds it.
#pragma once

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

/// The coordinates of the finest level's cell around a point. On a face, that is the upper cell.
CellCoordinates finest_cell_at(const Mesh& mesh, const Position& point);

/// A point, as a cell of the finest level and the way from its centre, in such cells.
struct MeshPoint {
  CellCoordinates finest_cell;
  Point<3> shift{};
};

MeshPoint mesh_point_at(const Mesh& mesh, const Position& point);
/// Its way from the centre of the cell of that level which contains it.
Point<3> shift_on_level(const Mesh& mesh, const MeshPoint& spot, int level);

struct FoundCell {
  /// There is none if another rank has the cell.
  Address position = no_address;
  int level = 0;
  int patch = none;
};

/// Finds the cell that is or contains this one of the finest level.
FoundCell find_cell(const Mesh& mesh, const CellCoordinates& finest_cell);
/// That cell's level, if it is this rank's or next to it; else `none`.
int level_at(const Mesh& mesh, const CellCoordinates& finest_cell);

/// The coordinates are among all cells of the cell's level.
inline int offset_in_patch(const Mesh& mesh, const CellCoordinates& cell) {
  const int size = mesh.domain().patch;
  return mesh.offset({cell[0] % size, cell[1] % size, cell[2] % size});
}

}  // namespace hugoniot
