// Transfers cell averages to a new mesh by copying, prolongation or restriction, and finds their
// rate there.
#pragma once

#include "kernels/amr/high_water.hpp"
#include "kernels/amr/initial_cell.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/fv/gravity.hpp"

namespace hugoniot::amr {

/// An item is 2^dim cells of a new patch.
template <class Layout, class Fields>
struct TransferPatch : EachItem<TransferPatch<Layout, Fields>, TransferArguments> {
  using Physics = typename Layout::Physics;
  using State = typename Layout::State;
  static constexpr int dim = Layout::dim;
  static constexpr int half = Layout::edge / 2;
  static constexpr int items = Layout::cells / Layout::children;

  static void apply(const TransferArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Transfer& transfer = arguments.transfers[item / items];
    TransferPatch move{{},
                       Physics(context.parameters),
                       arguments,
                       &context.patches[transfer.source],
                       Layout::view(arguments.old.state),
                       Layout::destination(arguments, transfer),
                       transfer.must_conserve};
    const int number = static_cast<int>(item % items);
    if (transfer.change == 0) move.copy(number);
    if (transfer.change < 0) move.coarsen(number);
    if (transfer.change > 0) move.refine(number, transfer.child);
    dialect::atomic_max(&context.clock->findings.rate,
                        rate_on_level(move.rate, move.sources->level + transfer.change));
  }

  Physics physics;
  const TransferArguments& arguments;
  const Patch* sources;
  typename Layout::View from;
  typename Layout::Record to;
  bool must_conserve;
  typename Layout::Real rate = 0;

  void put(int cell, const State& q) {
    to.store(cell, q);
    const auto inverse_spacing = Physics::inverse_spacing(arguments.context.grid);
    rate = max(physics.rate(Layout::as_stored(q), inverse_spacing), rate);
  }

  /// Returns the coordinates of a numbered cell within one child's quadrant or octant of a patch.
  static Coordinates halved(int number) {
    return {number % half, number / half % half, number / half / half};
  }

  static Coordinates share_of(int child) {
    return half * Coordinates{child_bit(child, 0), child_bit(child, 1), child_bit(child, 2)};
  }

  void copy(int number) {
    for (int n = 0; n < Layout::children; ++n) {
      // On a GPU, adjacent threads take adjacent cells. A CPU's single thread takes them in order.
      const int cell =
          dialect::cell_items.threads > 1 ? n * items + number : number * Layout::children + n;
      put(cell, from.load(sources->start + cell));
      to.store_carried(cell, Layout::record(arguments.old, sources->start).load_carried(cell));
    }
  }

  fv::Gravity<Physics> gravity_on(int level) const {
    return {physics, arguments.context.grid, level};
  }

  State if_admissible(const State& q, const State& otherwise) const {
    return physics.admissible(physics.derive(q)) ? q : otherwise;
  }

  /// Resamples a parent's fields where their mean would differ from a restart's values by rounding.
  State with_exact_fields(const State& parent, Coordinates cell) const {
    for (int axis = 0; axis < dim; ++axis) cell[axis] += sources->first_cell[axis] / 2;
    const Box box{cell, sources->level - 1};
    if constexpr (!Layout::is_packed) {
      const int sampling =
          Physics::fields > 0 ? sampling_level<Layout>(arguments.context, box) : none;
      if (sampling == none || sampling > box.level) return parent;
    }
    State exact = parent;
    set_fields<Layout, Fields>(exact, arguments.context, box);
    if constexpr (Physics::Traits::packs_surface) return Layout::Coding::with_fields(parent, exact);
    return exact;
  }

  void coarsen(int number) {
    const Coordinates at = halved(number);
    HUGONIOT_ROLLED
    for (int child = 0; child < Layout::children; ++child) {
      const int cell = Layout::offset(share_of(child) + at);
      const auto first =
          Layout::record(arguments.old, sources[child].start + 2 * Layout::offset(at));
      const State parent = with_exact_fields(
          must_conserve ? parent_of<Layout>(first) : balanced_parent_of<Layout>(physics, first),
          share_of(child) + at);
      if constexpr (Physics::Traits::has_gravity) {
        const auto child_state = [&](int n) { return first.load(child_offset<Layout>(n)); };
        put(cell,
            if_admissible(parent + gravity_on(sources->level).regrid_work(child_state), parent));
      } else {
        put(cell, parent);
      }
      auto largest = inherited<Layout>(first, 0, parent);
      for (int n = 1; n < Layout::children; ++n) {
        const auto next = inherited<Layout>(first, child_offset<Layout>(n), parent);
        for (int k = 0; k < Layout::carried; ++k) largest[k] = max(largest[k], next[k]);
      }
      to.store_carried(cell, largest);
    }
  }

  /// Gives the children the interpolated levels (see `with_levels`) over their true fields, if all
  /// stay admissible. This is conservative, since a parent's fields are the mean of its children's.
  void keep_levels(CellFamily<State, dim>& family) const {
    auto levelled = family.children;
    for (int child = 0; child < Layout::children; ++child) {
      const State levels = Physics::with_levels(family.interpolated[child], 1);
      levelled[child] = Physics::with_levels(Physics::with_unknowns(levelled[child], levels), -1);
      if (!physics.admissible(physics.derive(levelled[child]))) return;
    }
    family.children = levelled;
  }

  /// Takes the work that the new distribution of mass has done against gravity from the energy.
  void subtract_work(CellFamily<State, dim>& family) const {
    const State work =
        gravity_on(sources->level + 1).regrid_work([&](int n) { return family.children[n]; });
    for (State& child : family.children.values) child = if_admissible(child - work, child);
  }

  void refine(int number, int patch_child) {
    constexpr bool own_way = HasRefineCell<typename Physics::Equation>;
    const Coordinates at = share_of(patch_child) + halved(number);
    CellFamily<State, dim> family{
        from.load(Layout::locate(*sources, at)), {}, {}, {}, must_conserve};
    Profile<Physics, own_way> profile(physics, family.parent);
    HUGONIOT_UNROLL
    for (int side = 0; side < 2 * dim; ++side) {
      family.neighbours[side] = from.load(Layout::locate(*sources, at, side / 2, outwards(side)));
      if (side % 2 != 0) {
        profile.set_slope(side / 2, family.neighbours[side - 1], family.neighbours[side]);
      }
    }
    profile.flatten_unless_admissible();
    const Box box = Box::of<Layout>(*sources, at);
    const auto child_of_family = [&](int child) {
      State q = profile.child(child);
      set_fields<Layout, Fields>(q, arguments.context, box.child(child));
      return q;
    };
    constexpr bool sees_family =
        own_way || Physics::Traits::has_levels || Physics::Traits::has_gravity;
    for (int child = 0; sees_family && child < Layout::children; ++child) {
      family.interpolated[child] = profile.child(child);
      family.children[child] = child_of_family(child);
    }
    if constexpr (Physics::Traits::packs_surface) {
      const auto mean = mean_of_children<Layout>([&](int n) { return family.children[n]; });
      family.parent = Layout::Coding::with_fields(family.parent, mean);
    }
    if constexpr (own_way) {
      const int children = must_conserve ? 0 : Layout::children;
      HUGONIOT_ROLLED
      for (int child = 0; child < children; ++child) {
        family.initial[child] =
            initial_of_finest<Layout, Fields>(arguments.context, box.child(child));
      }
      physics.equation.refine_cell(family);
    }
    if constexpr (Physics::Traits::has_levels) keep_levels(family);
    if constexpr (Physics::Traits::has_gravity) subtract_work(family);
    const auto source = Layout::record(arguments.old, Layout::locate(*sources, at));
    for (int child = 0; child < Layout::children; ++child) {
      const int cell = 2 * Layout::offset(halved(number)) + child_offset<Layout>(child);
      const State q = sees_family ? family.children[child] : child_of_family(child);
      put(cell, q);
      to.store_carried(cell, inherited<Layout>(source, 0, q));
    }
  }
};

}  // namespace hugoniot::amr
