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
  using Family = CellFamily<State, dim>;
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

  /// Stores a cell of the new patch, which is `box` on its level.
  void put(int cell, const Box& box, const State& q) {
    to.store(cell, q);
    const Grid& grid = arguments.context.grid;
    rate = max(physics.rate(Layout::as_stored(q), Physics::inverse_spacing(grid),
                            {grid, box.level, box.cell}),
               rate);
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
      put(cell, Box::of<Layout>(*sources, Layout::coordinates(cell)),
          from.load(sources->start + cell));
      to.store_carried(cell, Layout::record(arguments.old, sources->start).load_carried(cell));
    }
  }

  /// Returns what the parent's energy must exceed its children's mean by, under gravity.
  State work_within(const Box& parent, const auto& child) const {
    const Context& context = arguments.context;
    const ChildVolumes<Layout> volumes = volumes_in<Layout>(context, parent);
    return fv::Gravity<Physics>(physics, context, parent.level + 1, context.clock->time)
        .regrid_work(parent.cell, [&](int n) { return volumes.share(n) * child(n)[0]; });
  }

  State if_admissible(const State& q, const State& otherwise) const {
    return physics.admissible(physics.derive(q)) ? q : otherwise;
  }

  /// Resamples a parent's fields where their mean would differ from a restart's values by rounding.
  State with_exact_fields(const State& parent, const Box& box) const {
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

  /// A cold gas that rotates beside the axis may lack the energy to keep its angular momentum.
  State restricted(const Box& box, const auto& child) const {
    const ChildVolumes<Layout> volumes = volumes_in<Layout>(arguments.context, box);
    // NOLINTNEXTLINE(misc-const-correctness): curved coordinates may change it
    State mean = volumes.conserving_mean(child);
    if constexpr (Physics::StateCurvature::matters()) {
      mean = if_admissible(mean, volumes.mean(child));
    }
    return must_conserve ? mean : balanced_mean<Layout>(physics, child, mean);
  }

  void coarsen(int number) {
    const Coordinates at = halved(number);
    HUGONIOT_ROLLED
    for (int child = 0; child < Layout::children; ++child) {
      const int cell = Layout::offset(share_of(child) + at);
      const auto first =
          Layout::record(arguments.old, sources[child].start + 2 * Layout::offset(at));
      const Box box = Box::of<Layout>(sources[child], 2 * at).ancestor(sources->level - 1);
      const auto child_state = [&](int n) { return first.load(child_offset<Layout>(n)); };
      const State parent = with_exact_fields(restricted(box, child_state), box);
      if constexpr (Physics::Traits::has_gravity) {
        put(cell, box, if_admissible(parent + work_within(box, child_state), parent));
      } else {
        put(cell, box, parent);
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
  void keep_levels(Family& family) const {
    auto levelled = family.children;
    for (int child = 0; child < Layout::children; ++child) {
      const State levels = Physics::with_levels(family.interpolated[child], 1);
      levelled[child] = Physics::with_levels(Physics::with_unknowns(levelled[child], levels), -1);
      if (!physics.admissible(physics.derive(levelled[child]))) return;
    }
    family.children = levelled;
  }

  /// Takes the work that the new distribution of mass has done against gravity from the energy.
  void subtract_work(Family& family, const Box& box) const {
    const State work = work_within(box, [&](int n) { return family.children[n]; });
    for (State& child : family.children.values) child = if_admissible(child - work, child);
  }

  /// Gives children of unequal volumes their parent's totals. The correction goes by mass, if the
  /// first unknown is one, so an empty cell stays empty. If it fails, the children start flat.
  void restore_totals(Family& family, const Box& box) const {
    const ChildVolumes<Layout> volumes = volumes_in<Layout>(arguments.context, box);
    auto& children = family.children;
    HUGONIOT_ROLLED
    for (int attempt = 0; attempt < 2; ++attempt) {
      const State mean = volumes.conserving_mean([&](int n) { return children[n]; });
      const auto portion = [&](int n) {
        State each{};
        for (auto& k : each.values) {
          k = Physics::has_mass() && mean[0] > 0 ? children[n][0] / mean[0] : 1;
        }
        return each;
      };
      const State whole = volumes.conserving_mean(portion);
      bool holds = true;
      for (int n = 0; n < Layout::children; ++n) {
        const State share = portion(n);
        for (int k = 0; k < Physics::unknowns; ++k) {
          children[n][k] += share[k] / whole[k] * (family.parent[k] - mean[k]);
        }
        holds &= physics.admissible(physics.derive(children[n]));
      }
      if (holds || attempt > 0) return;
      for (State& child : children.values) child = Physics::with_unknowns(child, family.parent);
    }
  }

  /// Sets the children by the equation's `refine_cell`.
  void refine_in_own_way(Family& family, const Box& box) const {
    const ChildVolumes<Layout> volumes = volumes_in<Layout>(arguments.context, box);
    for (int n = 0; n < Layout::children; ++n) family.volumes[n] = volumes.share(n);
    const int children = must_conserve ? 0 : Layout::children;
    HUGONIOT_ROLLED
    for (int child = 0; child < children; ++child) {
      family.initial[child] =
          initial_of_finest<Layout, Fields>(arguments.context, box.child(child));
    }
    physics.equation.refine_cell(family);
  }

  void refine(int number, int patch_child) {
    constexpr bool own_way = HasRefineCell<typename Physics::Equation>;
    const Coordinates at = share_of(patch_child) + halved(number);
    Family family{from.load(Layout::locate(*sources, at)), {}, {}, {}, must_conserve};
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
    constexpr bool sees_family = own_way || Physics::Traits::has_levels ||
                                 Physics::Traits::has_gravity || !Layout::Geometry::is_uniform();
    for (int child = 0; sees_family && child < Layout::children; ++child) {
      family.interpolated[child] = profile.child(child);
      family.children[child] = child_of_family(child);
    }
    if constexpr (Physics::Traits::packs_surface) {
      const auto mean = volumes_in<Layout>(arguments.context, box).mean([&](int n) {
        return family.children[n];
      });
      family.parent = Layout::Coding::with_fields(family.parent, mean);
    }
    if constexpr (own_way) refine_in_own_way(family, box);
    if constexpr (Physics::Traits::has_levels) keep_levels(family);
    if constexpr (!Layout::Geometry::is_uniform()) {
      if (!own_way || must_conserve) restore_totals(family, box);
    }
    if constexpr (Physics::Traits::has_gravity) subtract_work(family, box);
    const auto source = Layout::record(arguments.old, Layout::locate(*sources, at));
    for (int child = 0; child < Layout::children; ++child) {
      const int cell = 2 * Layout::offset(halved(number)) + child_offset<Layout>(child);
      const State q = sees_family ? family.children[child] : child_of_family(child);
      put(cell, box.child(child), q);
      to.store_carried(cell, inherited<Layout>(source, 0, q));
    }
  }
};

}  // namespace hugoniot::amr
