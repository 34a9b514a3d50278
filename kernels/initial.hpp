// The initial state. A cell's average is taken by the midpoint rule, which is of second order.
#pragma once

#include "kernels/each_item.hpp"
#include "kernels/layout.hpp"
#include "kernels/problem.hpp"

namespace hugoniot {

template <class Layout>
Place initial_place(const Context& context, const Patch& patch, int cell) {
  return Place::at(Layout::centre(context.grid, patch, Layout::coordinates(cell)), 0,
                   context.constants);
}

/// An item is a cell.
template <class Layout, class Problem>
struct Initialise : EachItem<Initialise<Layout, Problem>, InitialArguments> {
  static void apply(const InitialArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[item / Layout::cells];
    const int cell = static_cast<int>(item % Layout::cells);
    const Place place = initial_place<Layout>(context, patch, cell);
    auto q =
        unknowns_in_double<typename Layout::Physics>(Problem::initial(place), context.parameters);
    for (int addition = 0; addition < Problem::additions; ++addition) {
      q[Problem::added_unknown(addition)] +=
          arguments.amplitudes[addition] * Problem::shape(addition, place);
    }
    Layout::view(arguments.state).store(patch.start + cell, rounded<typename Layout::Real>(q));
  }
};

/// Sums the shape of an addition over the cells, by their relative volumes. An item is a patch.
template <class Layout, class Problem>
struct SumShape : EachItem<SumShape<Layout, Problem>, ShapeSumArguments, Items::patches> {
  static void apply(const ShapeSumArguments& arguments, Index item) {
    const Patch& patch = arguments.context.patches[item];
    ShapeSum sum{};
    for (int cell = 0; cell < Layout::cells; ++cell) {
      const double value =
          Layout::relative_volume(patch) *
          Problem::shape(arguments.addition, initial_place<Layout>(arguments.context, patch, cell));
      sum.values.add(value);
      sum.sizes += fabs(value);
    }
    arguments.sums[item] = sum;
  }
};

}  // namespace hugoniot
