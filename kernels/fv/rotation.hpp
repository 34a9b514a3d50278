// Rigid rotation in curved coordinates, which has no shear for a scheme or a wall to act on.
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot::fv {

/// A sample with its cell's lever arms along the first two axes.
///
/// Rusanov's solver and HLL diffuse every jump. If that were the jump in the velocity about the
/// axis, they would spin up the gas beside the axis at the expense of its heat. So each cell
/// rotates rigidly up to its faces, and they diffuse only the shear.
template <class Values, class Real>
struct WithArms : Values {
  Vector<Real, 2> arms;

  /// A ghost cell has the arm of the cell inside, so that a wall sees mirror images.
  template <class Geometry>
  static WithArms of(const Values& values, const Grid& grid, const Geometry& geometry) {
    const auto arm = [&](int axis) {
      if (Geometry::chart().angles_scaled_by(axis) == 0) return Real(1);
      const int cell = geometry.cell[axis];
      const int inside = min(max(cell, 0), (grid.cells[axis] << geometry.level) - 1);
      return static_cast<Real>(geometry.entry(axis, metric::scale, inside - cell));
    };
    return {values, {arm(0), arm(1)}};
  }
};

/// Returns the state whose first vector is that of a rigid rotation, `ratio` times as far from the
/// axis of rotation along the mesh's axis.
template <class Physics, class State>
State rotating_rigidly(const Physics& physics, const State& q, int axis,
                       typename Physics::Real ratio) {
  constexpr Bits vectors = Physics::primitive_components().vectors;
  using First = Curvature<typename Physics::Geometry, vectors & ~(vectors - 1)>;
  if (First::levered(axis) == 0) return q;
  const State own = physics.to_primitives(physics.derive(q));
  State w = own;
  for (int k = 0; k < State::size; ++k) {
    w[k] *= Components::has(First::levered(axis), k) ? ratio : 1;
  }
  // The difference leaves a state without rotation exactly as it is.
  return q + (physics.from_primitives(w) - physics.from_primitives(own));
}

}  // namespace hugoniot::fv
