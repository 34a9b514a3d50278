// The geometry of a mesh is a compile-time policy, `Traits::Geometry`. A mesh is a box of equal
// cells in its own coordinates ξ, and the policy gives each cell its true place, volume V, face
// areas A and lengths L. Finite volumes then advance
//
//   dq/dt = -Σ (a₊ F₊ - a₋ F₋) / Δξ,  with a = A Δξ / V,
//
// summed over the axes, and limit the step by the lengths. The other policy is `Curvilinear`.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/mesh.hpp"
#include "kernels/geometry/chart.hpp"

namespace hugoniot {

/// A cell of a uniform Cartesian mesh. Its factors are constants, so they cost nothing.
struct Cartesian {
  static constexpr Chart chart() { return {}; }
  static constexpr bool is_uniform() { return true; }
  static constexpr int vector_dim(int dim) { return dim; }

  int level;
  /// The cell's indices among all cells of its level.
  Coordinates cell;

  Cartesian(const Grid& /*grid*/, int of_level, const Coordinates& indices)
      : level(of_level), cell(indices) {}

  /// The coordinate of the point that lies so many cells of a level from the lower end.
  static double coordinate(const Grid& grid, int axis, double cells_in, int level) {
    return grid.uniform_coordinate(axis, cells_in, level);
  }
  double centre(const Grid& grid, int axis) const {
    return coordinate(grid, axis, cell[axis] + 0.5, level);
  }

  /// V over the mean volume of the level's cells.
  static double volume_factor() { return 1; }
  /// A Δξ / V of the lower (0) or the upper (1) face.
  static double area_factor(int /*axis*/, int /*face*/) { return 1; }
  /// Δξ / L.
  static double inverse_width_factor(int /*axis*/) { return 1; }
  /// Δξ over the length that limits the step.
  static double inverse_length_factor(int /*axis*/) { return 1; }
  /// No axis has a metric table.
  static double entry(int /*axis*/, int /*column*/, int /*shift*/ = 0) { return 0; }
  static constexpr bool is_merged() { return false; }
};

}  // namespace hugoniot
