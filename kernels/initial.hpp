// The initial state.
#pragma once

#include "kernels/averages.hpp"
#include "kernels/each_item.hpp"

namespace hugoniot {

/// An addition takes its shape at the cell's centre.
template <class Layout, class Problem>
double shape_in(const Context& context, const Box& box, int addition) {
  return Problem::shape(addition, box.place(context, Layout::dim, 0));
}

/// An item is a cell.
template <class Layout, class Problem, class Fields>
struct Initialise : EachItem<Initialise<Layout, Problem, Fields>, InitialArguments> {
  using Physics = typename Layout::Physics;

  static void apply(const InitialArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[item / Layout::cells];
    const int cell = static_cast<int>(item % Layout::cells);
    const Box box = Box::of(patch, Layout::coordinates(cell));
    typename Layout::State fields{};
    set_fields<Physics, Fields>(fields, context, box);
    auto q = initial_average<Physics, Problem, Problem::quadrature>(context, box, fields);
    for (int addition = 0; addition < Problem::additions; ++addition) {
      q[Problem::added_unknown(addition)] +=
          arguments.amplitudes[addition] * shape_in<Layout, Problem>(context, box, addition);
    }
    Layout::view(arguments.state).store(patch.start + cell, rounded<typename Layout::Real>(q));
  }
};

/// Gives a stored state the fields of the case, which may have changed or gained finer samples.
/// Where they have, the primitives stay. An item is a cell.
template <class Layout, class Fields>
struct RenewFields : EachItem<RenewFields<Layout, Fields>, StateArguments> {
  using Physics = typename Layout::Physics;

  static void apply(const StateArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[item / Layout::cells];
    const int cell = static_cast<int>(item % Layout::cells);
    const auto pool = Layout::view(arguments.state) + (patch.start + cell);
    const Physics physics(context.parameters);
    const auto stored = pool.load(0);
    auto w = physics.to_primitives(physics.derive(stored));
    set_fields<Physics, Fields>(w, context, Box::of(patch, Layout::coordinates(cell)));
    const auto kept = Layout::as_stored(w);
    bool changed = false;
    for (int k = Physics::unknowns; k < w.size; ++k) changed |= kept[k] != stored[k];
    if (!changed) return;
    pool.store(0, w);
    Layout::store_unknowns(pool, 0,
                           physics.holds_nothing(stored) ? stored : physics.from_primitives(w));
  }
};

/// Sums the shape of an addition over the cells, by their relative volumes. An item is a patch.
template <class Layout, class Problem>
struct SumShape : EachItem<SumShape<Layout, Problem>, ShapeSumArguments, Items::patches> {
  static void apply(const ShapeSumArguments& arguments, Index item) {
    const Patch& patch = arguments.context.patches[item];
    ShapeSum sum{};
    for (int cell = 0; cell < Layout::cells; ++cell) {
      const Box box = Box::of(patch, Layout::coordinates(cell));
      const double value = Layout::relative_volume(patch) *
                           shape_in<Layout, Problem>(arguments.context, box, arguments.addition);
      sum.values.add(value);
      sum.sizes += fabs(value);
    }
    arguments.sums[item] = sum;
  }
};

}  // namespace hugoniot
