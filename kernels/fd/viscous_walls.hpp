// Takes back the Kreiss-Oliger dissipation at the three faces whose stencil crosses a viscous wall.
// The mirror image there has a kink in the density and the shear, and smoothing that would cost all
// but one order. The wall's own boundary layer has viscosity enough.
#pragma once

#include "kernels/fd/cut_faces.hpp"

namespace hugoniot::fd {

/// An item is a cell on the given side of a patch.
template <class Layout, class Problem>
struct SpareViscousWalls : EachItem<SpareViscousWalls<Layout, Problem>, CutArguments> {
  using Real = typename Layout::Real;
  using Flux = typename Layout::Physics::Flux;
  using Side = SideFace<Layout>;

  static void apply(const CutArguments& arguments, Index item) {
    Side::visit(arguments, item, [&](const Side& face) {
      const BoundaryArguments boundary = boundary_of(arguments);
      const GhostCell<Layout, Problem> ghost{boundary, face.patch, face.side,
                                             moved(face.at, face.axis(), outwards(face.side))};
      if (ghost.is_own_wall()) take_back(face);
    });
  }

 private:
  static void take_back(const Side& face) {
    const auto output = Layout::view(face.arguments.stage.output);
    const int inwards = -outwards(face.side);
    Flux outer = dissipative_flux(face, 0);
    HUGONIOT_ROLLED
    for (int depth = 0; depth < 3; ++depth) {
      const Flux inner = depth < 2 ? dissipative_flux(face, (depth + 1) * inwards) : Flux{};
      const Flux gain = face.loss(outer - inner);
      const Address cell = Layout::locate(face.patch, face.at, face.axis(), depth * inwards);
      auto q = output.load(cell);
      for (int k = 0; k < Flux::size; ++k) q[k] += gain[k];
      output.store_unknowns(cell, q);
      outer = inner;
    }
  }
};

}  // namespace hugoniot::fd
