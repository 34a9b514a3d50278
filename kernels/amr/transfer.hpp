// Moves the state onto a new mesh, and finds its rate there.
#pragma once

#include "kernels/amr/interpolation.hpp"
#include "kernels/each_item.hpp"

namespace hugoniot::amr {

/// An item is as many cells of a new patch as a cell has children.
template <class Layout>
struct TransferPatch : EachItem<TransferPatch<Layout>, TransferArguments> {
  using Physics = typename Layout::Physics;
  using State = typename Layout::State;
  static constexpr int dim = Layout::dim;
  static constexpr int half = Layout::edge / 2;
  static constexpr int items = Layout::cells / Layout::children;

  static void apply(const TransferArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Transfer& transfer = arguments.transfers[item / items];
    TransferPatch move{
        {},
        Physics(context.parameters),
        context.grid,
        &context.patches[transfer.source],
        Layout::view(arguments.old_pool),
        Layout::view(transfer.leaves_rank ? arguments.outgoing : arguments.new_pool) +
            Index{transfer.block} * Layout::cells * State::size};
    const int number = static_cast<int>(item % items);
    if (transfer.change == 0) move.copy(number);
    if (transfer.change < 0) move.coarsen(number);
    if (transfer.change > 0) move.refine(number, transfer.child);
    dialect::atomic_max(&context.clock->findings.rate,
                        rate_on_level(move.rate, move.sources->level + transfer.change));
  }

  Physics physics;
  const Grid& grid;
  const Patch* sources;
  typename Layout::ConstView from;
  typename Layout::View to;
  typename Layout::Real rate = 0;

  void put(int cell, const State& q) {
    to.store(cell, q);
    rate = max(physics.rate(q, Physics::inverse_spacing(grid)), rate);
  }

  /// Within one child's share of a patch.
  static Coordinates halved(int number) {
    return {number % half, number / half % half, number / half / half};
  }

  static Coordinates share_of(int child) {
    return half * Coordinates{child_bit(child, 0), child_bit(child, 1), child_bit(child, 2)};
  }

  void copy(int number) {
    for (int n = 0; n < Layout::children; ++n) {
      // Threads side by side take cells side by side; a lone thread takes them in order.
      const int cell =
          dialect::cell_items.threads > 1 ? n * items + number : number * Layout::children + n;
      put(cell, from.load(sources->start + cell));
    }
  }

  void coarsen(int number) {
    const Coordinates at = halved(number);
    HUGONIOT_ROLLED
    for (int child = 0; child < Layout::children; ++child) {
      put(Layout::offset(share_of(child) + at),
          parent_of<Layout>(from + (sources[child].start + 2 * Layout::offset(at))));
    }
  }

  void refine(int number, int patch_child) {
    const Coordinates at = share_of(patch_child) + halved(number);
    const State mean = from.load(Layout::locate(*sources, at));
    Profile<Physics> profile(mean);
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      profile.set_slope(axis, mean - from.load(Layout::locate(*sources, at, axis, -1)),
                        from.load(Layout::locate(*sources, at, axis, 1)) - mean);
    }
    profile.flatten_unless_admissible(physics);
    for (int child = 0; child < Layout::children; ++child) {
      put(2 * Layout::offset(halved(number)) + child_offset<Layout>(child), profile.child(child));
    }
  }
};

}  // namespace hugoniot::amr
