#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "kernels/geometry/chart.hpp"

namespace hugoniot {

/// Where a value was given, as a message begins: "case.toml:12: domain.cells".
using Origin = std::string;

using Position = std::array<double, 3>;
using CellCoordinates = std::array<int, 3>;

inline constexpr std::array<const char*, 6> side_names{"x_lower", "x_upper", "y_lower",
                                                       "y_upper", "z_lower", "z_upper"};

class MetricTables;

/// The box and its coarsest mesh. Axes beyond the dimension have one cell. The nodes of an element
/// count as cells here, while users count the elements.
struct Domain {
  int dim = 1;
  /// The number of nodes along each axis of an element; 1 without elements.
  int nodes = 1;
  Position lower{};
  Position upper{1, 1, 1};
  CellCoordinates cells{1, 1, 1};
  /// The number of cells along a patch's edge.
  int patch = 0;
  /// All valid patch sizes, in cells or elements as users count them.
  std::vector<int> patch_sizes;
  /// The number of refinement levels allowed above the coarsest.
  int levels = 0;
  std::array<bool, 3> periodic{};
  Origin cells_origin;
  /// The coordinates. Their `dim` is the domain's.
  Chart chart{};
  /// The radius of a geographic domain's sphere.
  double radius = 1;
  /// Null for a uniform Cartesian mesh.
  std::shared_ptr<const MetricTables> metric{};

  /// Returns the coordinate of the point that lies so many cells of a level from the lower end.
  double coordinate(int axis, double cells_in, int level = 0) const;
  /// The inverse of `coordinate`.
  double cells_to(int axis, double x, int level = 0) const;
  /// Returns the coordinate that lies so many cells of a level outside a side.
  double beyond(int side, double distance, int level = 0) const;
  /// Returns the extent in the coordinate of a cell of a level.
  double width(int axis, int cell, int level = 0) const;
  /// Returns the logarithm of the ratio of neighbouring cells, which is 0 for equal ones.
  double growth(int axis) const;
  /// Returns the length that a unit of the axis's coordinate has at a point.
  double length_of_unit(int axis, const Position& x) const;
  /// Returns the true volume, which includes the whole of an angle that the mesh lacks.
  double volume() const;
  /// Returns whether the side has no area, since it lies on the axis, the origin or a pole.
  bool is_on_axis(int side) const;
  /// Returns whether the axis goes once around the axis of rotation.
  bool is_full_circle(int axis) const;
  /// Returns the coordinate of a half turn: pi, or 180 degrees.
  double half_turn() const;

  // These describe the coarsest level. A spacing is the mean size of the cells in the coordinate.
  double spacing(int axis) const { return (upper[axis] - lower[axis]) / cells[axis]; }
  double plane_of(int side) const { return (side % 2 == 0 ? lower : upper)[side / 2]; }
  double largest_spacing() const { return std::max({spacing(0), spacing(1), spacing(2)}); }
  /// Returns the level of a 3D domain whose cells are nearest to that size. It may exceed `levels`.
  int level_nearest(double size) const {
    return std::max(static_cast<int>(std::lround(std::log2(largest_spacing() / size))), 0);
  }
  /// Returns the mean volume of a cell.
  double cell_volume() const {
    return chart.is_curved() ? volume() / cell_count() : spacing(0) * spacing(1) * spacing(2);
  }
  /// Returns a double, because a count that is not yet validated may overflow an integer.
  double cell_count() const { return 1.0 * cells[0] * cells[1] * cells[2]; }
  int patches_along(int axis) const { return axis < dim ? cells[axis] / patch : 1; }

  int patch_cells() const { return patch * (dim > 1 ? patch : 1) * (dim > 2 ? patch : 1); }
  int element_nodes() const { return nodes * (dim > 1 ? nodes : 1) * (dim > 2 ? nodes : 1); }
  int patch_elements() const { return patch_cells() / element_nodes(); }
  int face_cells() const { return patch_cells() / patch; }
  int finest_cells(int axis) const { return axis < dim ? cells[axis] << levels : 1; }
  double finest_spacing(int axis) const { return (upper[axis] - lower[axis]) / finest_cells(axis); }
};

}  // namespace hugoniot
