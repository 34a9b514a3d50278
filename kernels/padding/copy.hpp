#pragma once

#include "kernels/padding/padded_layout.hpp"

namespace hugoniot::padding {

/// Copies into a padded patch all cells that exist on its level.
template <class Layout>
struct Copy : EachPaddedPlane<Layout, PadArguments> {
  using Base = EachPaddedPlane<Layout, PadArguments>;
  using Box = PaddedLayout<Layout>;

  static void run(const PadArguments& arguments, const Group& group) {
    if (arguments.padded.is_idle()) return;
    const Index row = Base::row_of(group);
    if constexpr (Base::threads > 1) {
      Base::for_cells(group, [&](const Coordinates& at) { copy<1>(arguments, row, at); });
    } else {
      for (int y = 0; y < Box::rows; ++y) {
        const Coordinates first = Box::coordinates(0, y, Base::plane_of(group));
        copy<Box::width>(arguments, row, first);
        copy<Layout::edge>(arguments, row, {0, first[1], first[2]});
        copy<Box::width>(arguments, row, {Layout::edge, first[1], first[2]});
      }
    }
  }

  /// Copies `Count` cells along x, which must lie in one direction.
  template <int Count>
  static void copy(const PadArguments& arguments, Index row, const Coordinates& first) {
    using Run = Vector<typename Layout::Real, Count>;
    const Padded& padded = arguments.padded;
    const Neighbour<Layout, Layout::edge> place(first);
    const Address start = padded.around(padded.context.patches[row]).own_level[place.direction];
    if (start.block == none) return;
    const auto from = Layout::view(arguments.own.base) + (start + place.offset);
    const auto to = Box::view(padded, row) + Box::offset(first);
    if constexpr (Count == 1) {
      to.store(0, from.load(0));
    } else {
      for (int k = 0; k < Layout::State::size; ++k) {
        __builtin_memcpy(to.address(0, k), from.address(0, k), sizeof(Run));
      }
    }
  }
};

}  // namespace hugoniot::padding
