// Finds the cell that contains a point.
#pragma once

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

/// Returns the finest level's cell that contains a point. On a face, that is the upper cell.
CellCoordinates finest_cell_at(const Mesh& mesh, const Position& point);

/// A point, given as a cell of the finest level and the offset from its centre in cell widths.
struct MeshPoint {
  CellCoordinates finest_cell;
  Point<3> shift{};
};

MeshPoint mesh_point_at(const Mesh& mesh, const Position& point);
/// Returns the point's offset from the centre of its cell on that level, in widths of that cell.
Point<3> shift_on_level(const Mesh& mesh, const MeshPoint& spot, int level);

struct FoundCell {
  /// The cell's address in a pool, or `no_address` if another rank has the cell.
  Address position = no_address;
  int level = 0;
  int patch = none;
};

/// Finds the mesh's cell that is or contains the given cell of the finest level.
FoundCell find_cell(const Mesh& mesh, const CellCoordinates& finest_cell);
/// Returns the mesh's level at that cell, or `none` unless it lies in an own or a ghost leaf.
int level_at(const Mesh& mesh, const CellCoordinates& finest_cell);

/// Returns a cell's offset within its patch, from its global coordinates on its own level.
inline int offset_in_patch(const Mesh& mesh, const CellCoordinates& cell) {
  const int size = mesh.domain().patch;
  return mesh.offset({cell[0] % size, cell[1] % size, cell[2] % size});
}

}  // namespace hugoniot
