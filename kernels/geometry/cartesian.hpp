// The geometry of a mesh is a compile-time policy, `Traits::Geometry`. A mesh is a box of equal
// cells in its own coordinates ξ, and the policy gives each cell its true place, volume V, face
// areas A and lengths L. Finite volumes then advance
//
//   dq/dt = -Σ (a₊ F₊ - a₋ F₋) / Δξ,  with a = A Δξ / V,
//
// summed over the axes, and limit the step by the lengths. Kernels that need equal cells assert
// `is_uniform`.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/mesh.hpp"

namespace hugoniot {

/// A cell of a Cartesian mesh. Its factors are constants, so they cost nothing.
struct Cartesian {
  static constexpr bool is_uniform() { return true; }

  /// The cell's indices count all cells of its level.
  Cartesian(const Grid& /*grid*/, int /*level*/, const Coordinates& /*cell*/) {}

  /// The coordinate of the point that lies so many cells of a level from the lower end.
  static double coordinate(const Grid& grid, int axis, double cells_in, int level) {
    return grid.coordinate(axis, cells_in, level);
  }

  /// V over the product of the Δξ.
  static double volume_factor() { return 1; }
  /// A Δξ / V of the lower (0) or the upper (1) face.
  static double area_factor(int /*axis*/, int /*face*/) { return 1; }
  /// Δξ / L.
  static double inverse_length_factor(int /*axis*/) { return 1; }
};

}  // namespace hugoniot
