// Takes back the Kreiss-Oliger dissipation at the three faces whose stencil crosses a viscous wall.
// The mirror image there has a kink in the density and the shear, and smoothing that would cost all
// but one order. Where the cells are too coarse for the viscosity to damp a sawtooth, it stays.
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
  /// Returns 1 if diffusion damps a sawtooth faster than the dissipation does, and otherwise less.
  static Real share_at(const Side& face) {
    const Context& context = face.arguments.stage.context;
    const typename Layout::Physics physics(context.parameters);
    const auto cell = physics.derive(face.load(face.inner()));
    const double viscous = 5 * physics.equation.max_diffusivity(cell) *
                           context.grid.inverse_spacing[face.axis()] *
                           power_of_two(face.patch.level);
    const double artificial = dissipation_in<Layout>(face.arguments, face.patch) *
                              physics.equation.max_speed(cell, face.axis());
    return viscous >= artificial ? 1 : Real(viscous * viscous / (artificial * artificial));
  }

  static void take_back(const Side& face) {
    const auto output = Layout::view(face.arguments.stage.output);
    const int inwards = -outwards(face.side);
    const Real share = share_at(face);
    Flux outer = dissipative_flux(face, 0);
    HUGONIOT_ROLLED
    for (int depth = 0; depth < 3; ++depth) {
      const Flux inner = depth < 2 ? dissipative_flux(face, (depth + 1) * inwards) : Flux{};
      const Flux gain = share * face.loss(outer - inner);
      const Address cell = Layout::locate(face.patch, face.at, face.axis(), depth * inwards);
      auto q = output.load(cell);
      for (int k = 0; k < Flux::size; ++k) q[k] += gain[k];
      output.store_unknowns(cell, q);
      outer = inner;
    }
  }
};

}  // namespace hugoniot::fd
