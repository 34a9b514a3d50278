// Changes the Kreiss-Oliger dissipation at the faces near a side of the domain.
//
// At a viscous wall it is taken back where its stencil crosses the wall. The mirror image there has
// a kink in the density and the shear, and smoothing that would cost all but one order.
//
// For waves it is raised. The ghost cells of an open side or a free surface continue an oblique
// wave with a kink, and the sawtooth from that must die out within a few cells.
#pragma once

#include "kernels/fd/cut_faces.hpp"

namespace hugoniot::fd {

/// An item is a cell on the given side of a patch.
template <class Layout, class Problem>
struct AdjustDissipation : EachItem<AdjustDissipation<Layout, Problem>, CutArguments> {
  using Flux = typename Layout::Physics::Flux;
  using Side = SideFace<Layout>;

  static void apply(const CutArguments& arguments, Index item) {
    Side::visit(arguments, item, [&](const Side& face) {
      const BoundaryArguments boundary = boundary_of(arguments);
      const GhostCell<Layout, Problem> ghost{boundary, face.patch, face.side,
                                             moved(face.at, face.axis(), outwards(face.side))};
      if constexpr (HasGradientFlux<typename Layout::Physics::Equation>) {
        // A cut face's flux has been replaced, and its dissipation with it.
        const auto cell = Box::of<Layout>(face.patch, face.at).cell;
        const int first = arguments.cuts.find(cell, face.patch.level) == nullptr ? 0 : 1;
        if (ghost.is_own_wall()) dissipate(face, first, 2, -spared_at(face));
      } else {
        const double more =
            raised_dissipation() - dissipation_in<Layout>(face.arguments, face.patch);
        dissipate(face, 1, min(9, Layout::edge - 1), max(more, 0.0));
      }
    });
  }

 private:
  /// Returns all the dissipation if diffusion damps a sawtooth faster, and otherwise less.
  static double spared_at(const Side& face) {
    const Context& context = face.arguments.stage.context;
    const typename Layout::Physics physics(context.parameters);
    const auto cell = physics.derive(face.load(face.inner()));
    const double viscous = 5 * physics.equation.max_diffusivity(cell) *
                           context.grid.inverse_spacing[face.axis()] *
                           power_of_two(face.patch.level);
    const double dissipation = dissipation_in<Layout>(face.arguments, face.patch);
    const double artificial = dissipation * physics.equation.max_speed(cell, face.axis());
    return dissipation *
           (viscous >= artificial ? 1 : viscous * viscous / (artificial * artificial));
  }

  /// Adds dissipation at the faces that lie from `first` to `last` cells within the side.
  static void dissipate(const Side& face, int first, int last, double dissipation) {
    const auto output = Layout::view(face.arguments.stage.output);
    const int inwards = -outwards(face.side);
    Flux outer = first == 0 ? dissipative_flux(face, 0, dissipation) : Flux{};
    HUGONIOT_ROLLED
    for (int depth = 0; depth <= last; ++depth) {
      const Flux inner =
          depth < last ? dissipative_flux(face, (depth + 1) * inwards, dissipation) : Flux{};
      const Flux loss = face.loss(outer - inner);
      const Address cell = Layout::locate(face.patch, face.at, face.axis(), depth * inwards);
      auto q = output.load(cell);
      for (int k = 0; k < Flux::size; ++k) q[k] -= loss[k];
      output.store_unknowns(cell, q);
      outer = inner;
    }
  }
};

}  // namespace hugoniot::fd
