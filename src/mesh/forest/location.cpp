#include "mesh/forest/location.hpp"

#include <algorithm>

namespace hugoniot {
namespace {

int leaf_at(const Mesh& mesh, const CellCoordinates& finest_cell) {
  const Domain& domain = mesh.domain();
  const auto& [x, y, z] = finest_cell;
  const int edge = domain.patch;
  return mesh.leaves().find({domain.levels, {x / edge, y / edge, z / edge}});
}

}  // namespace

CellCoordinates finest_cell_at(const Mesh& mesh, const Position& point) {
  const Domain& domain = mesh.domain();
  // So that rounding does not decide on which side of a face a point lies.
  constexpr double nudge = 1e-6;
  CellCoordinates cell{};
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double cells_in = domain.cells_to(axis, point[axis], domain.levels) + nudge;
    cell[axis] = std::clamp(static_cast<int>(cells_in), 0, domain.finest_cells(axis) - 1);
  }
  return cell;
}

MeshPoint mesh_point_at(const Mesh& mesh, const Position& point) {
  const Domain& domain = mesh.domain();
  MeshPoint spot{finest_cell_at(mesh, point)};
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double centre = mesh.grid().cell_centre(axis, spot.finest_cell[axis], domain.levels);
    spot.shift[axis] = (point[axis] - centre) / domain.finest_spacing(axis);
  }
  return spot;
}

Point<3> shift_on_level(const Mesh& mesh, const MeshPoint& spot, int level) {
  const Domain& domain = mesh.domain();
  const int width = 1 << (domain.levels - level);
  Point<3> shift{};
  for (int axis = 0; axis < domain.dim; ++axis) {
    shift[axis] = (spot.finest_cell[axis] % width + 0.5 + spot.shift[axis]) / width - 0.5;
  }
  return shift;
}

int level_at(const Mesh& mesh, const CellCoordinates& finest_cell) {
  const int number = leaf_at(mesh, finest_cell);
  return number == none ? none : mesh.leaves().leaf(number).level;
}

FoundCell find_cell(const Mesh& mesh, const CellCoordinates& finest_cell) {
  const Domain& domain = mesh.domain();
  const auto& [x, y, z] = finest_cell;
  const int number = leaf_at(mesh, finest_cell);
  if (number == none || !mesh.leaves().is_own(number)) return {};
  const Patch& patch = mesh.patches()[number];
  const int shift = domain.levels - patch.level;
  return {patch.start + offset_in_patch(mesh, {x >> shift, y >> shift, z >> shift}), patch.level,
          number};
}

}  // namespace hugoniot
