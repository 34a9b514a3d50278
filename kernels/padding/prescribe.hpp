#pragma once

#include "kernels/numerics/averages.hpp"
#include "kernels/padding/sides.hpp"

namespace hugoniot::padding {

/// Gives the cells beyond prescribed sides their unknowns. They keep their extrapolated fields.
template <class Layout, class Problem>
struct Prescribe : EachPaddedPlane<Layout, PadArguments> {
  using Base = EachPaddedPlane<Layout, PadArguments>;
  using Physics = typename Layout::Physics;
  using Sides = Ends<Layout, Layout::edge>;

  static void run(const PadArguments& arguments, const Group& group) {
    const Padded& padded = arguments.padded;
    const Context& context = padded.context;
    const Patch& patch = context.patches[Base::row_of(group)];
    const unsigned sides = Sides(padded.around(patch), padded.sides).open & padded.sides.prescribed;
    if (padded.is_idle() || sides == 0) return;
    const auto values = Base::Box::view(padded, Base::row_of(group));
    Base::for_cells(group, [&](const Coordinates& at) {
      const int side = side_before(at, sides);
      if (side == none) return;
      const auto fields = rounded<double>(values.load(Base::Box::offset(at)));
      Place place = Box::of<Layout>(patch, at).template place<Physics>(context, padded.now());
      place.cell = fields.values;
      const auto q = state_in_double<Physics>(Problem::boundary(side, place).prescribed,
                                              context.parameters, fields);
      values.store(Base::Box::offset(at), rounded<typename Layout::Real>(q));
    });
  }

  /// Returns the first of those sides that the cell lies beyond, or `none`.
  static int side_before(const Coordinates& at, unsigned sides) {
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (Sides::is_beyond(sides, axis, at[axis])) return side_of(axis, at[axis] > 0);
    }
    return none;
  }
};

}  // namespace hugoniot::padding
