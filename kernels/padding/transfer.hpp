// Transfers a state to a new mesh, with the interpolation that pads patches.
#pragma once

#include "kernels/fd/levels.hpp"
#include "kernels/padding/padded_layout.hpp"
#include "kernels/padding/polynomial.hpp"

namespace hugoniot::padding {

/// An item is a cell of a padded patch. It makes that cell in each new patch that has this source.
template <class Layout, class Fields>
struct TransferPadded : EachItem<TransferPadded<Layout, Fields>, PaddedTransferArguments> {
  using Box = PaddedLayout<Layout>;
  static constexpr int rim = Layout::padding - 1;

  static void apply(const PaddedTransferArguments& arguments, Index item) {
    const Index row = item / Layout::cells;
    const int source = arguments.padded.context.patches[row].start.block;
    const Transfer* transfers = arguments.all.transfers;
    for (Index n = first_from(arguments, source);
         n < arguments.transfers && transfers[n].source == source; ++n) {
      const auto interpolate = [&](const auto& patch, const Point<3>& x) {
        if (transfers[n].change < 0) return restricted(patch, x);
        return prolonged(Box::view(arguments.padded, row), x);
      };
      fd::TransferPatch<Layout, Fields>::move(arguments.all, transfers[n],
                                              static_cast<int>(item % Layout::cells), interpolate);
    }
  }

  static Index first_from(const PaddedTransferArguments& arguments, int source) {
    Index first = 0;
    for (Index end = arguments.transfers; first < end;) {
      const Index middle = (first + end) / 2;
      if (arguments.all.transfers[middle].source < source) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first;
  }

  template <int Axis = Layout::dim - 1>
  static typename Layout::State prolonged(const auto& cells, const Point<3>& x) {
    if constexpr (Axis < 0) {
      return cells.load(0);
    } else {
      const int first = static_cast<int>(floor(x[Axis] + 0.5)) - rim;
      return lagrange_in_loop<typename Layout::Real, 2 * rim + 1>(x[Axis] - first, [&](int i) {
        return prolonged<Axis - 1>(cells + (first + i) * Box::stride(Axis), x);
      });
    }
  }

  template <int Axis = Layout::dim - 1>
  static typename Layout::State restricted(const auto& cells, const Point<3>& x) {
    if constexpr (Axis < 0) {
      return cells.load(0);
    } else {
      constexpr int nodes = 2 * rim + 2;
      const int first = min(max(static_cast<int>(x[Axis]) - rim, 0), Layout::edge - nodes);
      return lagrange_in_loop<typename Layout::Real, nodes>(x[Axis] - first, [&](int i) {
        return restricted<Axis - 1>(cells + (first + i) * Layout::stride(Axis), x);
      });
    }
  }
};

}  // namespace hugoniot::padding
