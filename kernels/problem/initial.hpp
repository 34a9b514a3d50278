// The kernels that set the initial state, and that renew the fields of a stored state.
#pragma once

#include "kernels/amr/initial_cell.hpp"
#include "kernels/core/each_item.hpp"

namespace hugoniot {

/// Returns an addition's shape in a cell: its mean if the cell is cut, or else its central value.
template <class Layout, class Problem>
double shape_in(const Context& context, const Box& box, int addition, const Cuts& cuts) {
  const auto at = [&](const Point<3>& shift) {
    return Point<1>{
        Problem::shape(addition, box.place<typename Layout::Physics>(context, 0, shift))};
  };
  const Cut* cut = cuts.find(box.cell, box.level);
  return (cut != nullptr ? cuts.mean(*cut, at) : at({}))[0];
}

/// Gives `q` a cell's fields. DG sets them element by element beforehand, so it reads `ready`.
template <class Layout, class Fields>
void take_fields(typename Layout::State& q, const Context& context, const Patch& patch, int cell,
                 const StateArrays& ready) {
  if constexpr (Layout::nodes > 1) {
    q = Layout::Physics::with_unknowns(Layout::view(ready).load(patch.start + cell), q);
  } else {
    amr::set_fields<Layout, Fields>(q, context, Box::of<Layout>(patch, Layout::coordinates(cell)));
  }
}

/// Sets the initial state. An item is a cell.
template <class Layout, class Problem, class Fields>
struct Initialise : EachItem<Initialise<Layout, Problem, Fields>, InitialArguments> {
  using Physics = typename Layout::Physics;

  static void apply(const InitialArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[item / Layout::cells];
    const int cell = static_cast<int>(item % Layout::cells);
    const Box box = Box::of<Layout>(patch, Layout::coordinates(cell));
    const Cuts& cuts = arguments.cuts;
    auto q = without_additions(arguments, patch, cell, cuts.find(box.cell, box.level));
    const bool is_fluid =
        Layout::status(context.grid, patch, Layout::coordinates(cell)) != solid::inside;
    for (int addition = 0; addition < Problem::additions && is_fluid; ++addition) {
      q[Problem::added_unknown(addition)] +=
          arguments.amplitudes[addition] * shape_in<Layout, Problem>(context, box, addition, cuts);
    }
    const auto target = Layout::record(arguments.whole, patch.start + cell);
    target.store(0, rounded<typename Layout::Real>(q));
    target.store_carried(0, {});
  }

  /// The case's values need not be admissible within a solid, so it takes those of a fluid point.
  static auto in_solid(const Context& context, const typename Layout::State& fields) {
    const auto cell = rounded<double>(fields);
    const Place place{solid::table_of(context.grid).reference, 0, context.parameters.constants,
                      cell.values};
    return state_in_double<Physics>(Problem::initial(place), context.parameters, cell);
  }

  static auto without_additions(const InitialArguments& arguments, const Patch& patch, int cell,
                                const Cut* cut) {
    const Context& context = arguments.context;
    const Box box = Box::of<Layout>(patch, Layout::coordinates(cell));
    if constexpr (HasRefineCell<typename Physics::Equation> && !Fields::uniform &&
                  Fields::most_levels > 0) {
      if (cut == nullptr && box.level < context.grid.levels) {
        return rounded<double>(amr::initial_of_finest<Layout, Fields>(context, box));
      }
    }
    typename Layout::State fields{};
    take_fields<Layout, Fields>(fields, context, patch, cell, arguments.whole.state);
    const auto at = [&](const Point<3>& shift) {
      return initial_at<Physics, Problem>(context, box, fields, shift);
    };
    if constexpr (Physics::Traits::has_solid) {
      const Coordinates within = Layout::coordinates(cell);
      const int status = Layout::status(context.grid, patch, within);
      if (status == solid::inside) return in_solid(context, fields);
      if (status != solid::regular) return at(Layout::to_centroid(context.grid, patch, within));
    }
    return cut != nullptr ? arguments.cuts.mean(*cut, at)
                          : cell_average<Layout::dim, Problem::quadrature>(at);
  }
};

/// Gives a stored state the case's fields, which may have changed or gained finer samples. Where
/// they differ, the primitives are kept, unless the equation has `refine_cell`. A bed that moves
/// carries its water. An item is a cell.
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
    take_fields<Layout, Fields>(w, context, patch, cell, arguments.fields);
    const auto kept = Layout::as_stored(w);
    bool changed = false;
    for (int k = Physics::unknowns; k < w.size; ++k) changed |= kept[k] != stored[k];
    if (!changed) return;
    if (arguments.renewal == Renewal::moved_bed) {
      return pool.store(0, Physics::with_unknowns(w, stored));
    }
    pool.store(0, w);
    auto q = physics.holds_nothing(stored) ? stored : physics.from_primitives(w);
    if constexpr (HasRefineCell<typename Physics::Equation> && !Layout::is_pointwise) {
      const Box box = Box::of<Layout>(patch, Layout::coordinates(cell));
      if (arguments.renewal == Renewal::more_levels) q = as_if_refined(context, box, stored, w);
    }
    pool.store_unknowns(0, q);
  }

  /// Returns the state that `refine_cell` gives to identical children that have the new fields.
  template <class State>
  static State as_if_refined(const Context& context, const Box& box, const State& stored,
                             const State& fields) {
    CellFamily<State, Physics::vector_dim> family{stored, {}, {}, {}, false};
    for (auto& volume : family.volumes.values) volume = 1;
    for (State& neighbour : family.neighbours.values) neighbour = stored;
    for (State& child : family.interpolated.values) child = stored;
    for (State& child : family.children.values) child = Physics::with_unknowns(fields, stored);
    const State initial = amr::initial_of_finest<Layout, Fields>(context, box);
    for (State& child : family.initial.values) child = initial;
    Physics(context.parameters).equation.refine_cell(family);
    return family.children[0];
  }
};

/// Sums the shape of an addition over the cells, by their relative volumes. An item is a patch.
template <class Layout, class Problem>
struct SumShape : EachItem<SumShape<Layout, Problem>, ShapeSumArguments, Items::patches> {
  static void apply(const ShapeSumArguments& arguments, Index item) {
    const Patch& patch = arguments.context.patches[item];
    ShapeSum sum{};
    for (int cell = 0; cell < Layout::cells; ++cell) {
      const Box box = Box::of<Layout>(patch, Layout::coordinates(cell));
      const double value =
          Layout::relative_volume(patch) *
          Layout::weight(arguments.context.grid, patch, Layout::coordinates(cell)) *
          shape_in<Layout, Problem>(arguments.context, box, arguments.addition, arguments.cuts);
      sum.values.add(value);
      sum.sizes += fabs(value);
    }
    arguments.sums[item] = sum;
  }
};

}  // namespace hugoniot
