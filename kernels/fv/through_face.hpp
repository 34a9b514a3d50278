// What a Riemann flux carries through a face in curved coordinates.
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot::fv {

/// Weights a flux with the area of the lower (0) or upper (1) face. The ghost cells of a curved
/// wall are no mirror images, so this drops the fluxes that a mirror image would cancel.
template <class Physics, class Flux>
Flux through_face(const typename Physics::Geometry& geometry, int axis, int face, Flux flux) {
  if constexpr (Physics::Traits::curved_walls != 0) {
    constexpr Components all = Physics::with_fields(Physics::Equation::unknowns);
    const int side = 2 * axis + face;
    const bool is_wall =
        Components::has(Physics::Traits::curved_walls, side) && geometry.is_at_side(side);
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      flux[k] = is_wall && !Components::has(all.odd[axis], k) ? 0 : flux[k];
    }
  }
  return Physics::StateCurvature::through(geometry, axis, face, flux);
}

}  // namespace hugoniot::fv
