// How the cells of a padded patch lie in memory.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/padding/arguments.hpp"

namespace hugoniot::padding {

template <class Layout>
struct PaddedLayout {
  using Real = typename Layout::Real;
  using State = typename Layout::State;

  static constexpr int width = Layout::padding;
  static constexpr int edge = Layout::edge + 2 * width;
  static constexpr int rows = Layout::dim > 1 ? edge : 1;
  static constexpr int planes = Layout::dim > 2 ? edge : 1;
  static constexpr int cells = edge * rows * planes;

  static constexpr int stride(int axis) { return axis == 0 ? 1 : axis == 1 ? edge : edge * rows; }
  static int offset(const Coordinates& at) { return at[0] + stride(1) * at[1] + stride(2) * at[2]; }

  /// Returns the coordinates of a cell from its place in the padded box.
  static Coordinates coordinates(int x, int y, int z) {
    return {x - width, Layout::dim > 1 ? y - width : 0, Layout::dim > 2 ? z - width : 0};
  }

  /// Returns a view of a padded patch, by the offsets from its cell (0, 0, 0).
  static Strided<State, Real, cells> view(const Padded& padded, Index row) {
    return {static_cast<Real*>(padded.values) + row * State::size * cells -
            offset(coordinates(0, 0, 0))};
  }
};

/// A cell around a box of `Size` cells an edge: its direction, and its offset in the box there.
template <class Layout, int Size>
struct Neighbour {
  int direction = no_direction;
  int offset = 0;

  explicit Neighbour(const Coordinates& at) {
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int step = at[axis] < 0 ? -1 : at[axis] < Size ? 0 : 1;
      direction += step * direction_stride(axis);
      offset += (at[axis] - step * Size) * Layout::stride(axis);
    }
  }
};

/// A base for a kernel over all cells of padded patches. An item is a patch.
template <class Layout, class ArgumentsType>
struct EachPaddedPlane {
  using Arguments = ArgumentsType;
  using Box = PaddedLayout<Layout>;
  static constexpr int threads = dialect::cell_items.threads;
  static constexpr Shape shape{.threads = threads, .groups_per_item = Box::planes};

  static Index row_of(const Group& group) { return group.index / Box::planes; }
  static int plane_of(const Group& group) { return static_cast<int>(group.index % Box::planes); }

  /// Calls `body(coordinates)` for the cells of the group's plane.
  static void for_cells(const Group& group, const auto& body) {
    HUGONIOT_ROLLED
    for (int n = group.thread; n < Box::edge * Box::rows; n += threads) {
      body(Box::coordinates(n % Box::edge, n / Box::edge, plane_of(group)));
    }
  }
};

}  // namespace hugoniot::padding
