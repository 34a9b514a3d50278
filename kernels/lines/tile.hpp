// A *tile* is the box of a patch's elements that one work-group processes. For finite differences,
// each cell counts as an element.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/lines/work_group.hpp"

namespace hugoniot::lines {

/// The storage that a kernel needs in a tile, counted in reals.
struct Needs {
  int per_node;
  /// The reals at each *flux point*. A line has one point per element, and `extra_points` more.
  int per_point;
  int extra_points;
  /// The number of values read at each node, and the nodes read beyond each end of a line.
  int values;
  int reach;
  /// Whether the kernel uses SIMD lanes, which need whole rows along both x and y.
  bool uses_lanes = false;
  /// Whether a thread takes a node, and not an element's line.
  bool is_by_node = false;
};

template <class LayoutType, Needs Wanted>
class Tile {
 public:
  using Layout = LayoutType;
  using Real = typename Layout::Real;

  /// A CPU works on a copy of each layer, since a pool's strides cause cache conflicts. Its vectors
  /// run across the lines, so for x the copy is transposed.
  static constexpr bool copies = is_alone && Layout::dim > 1;
  static constexpr int reach = Wanted.reach;
  static constexpr int extra_points = Wanted.extra_points;
  static constexpr bool is_by_node = Wanted.is_by_node;

 private:
  static constexpr int nodes = Layout::nodes;

  struct Sizes {
    int along[3];

    /// Returns the row pitch. On a GPU it is odd, so that lines along x have no bank conflicts.
    constexpr int pitch() const { return is_alone ? along[0] : along[0] | 1; }
    constexpr int count() const { return along[0] * along[1] * along[2]; }
    constexpr int node_stride() const { return pitch() * along[1] * along[2] + padding<Real>; }
    constexpr int layers(int axis) const { return is_alone ? 1 : along[second_across(axis)]; }
    constexpr int point_stride() const {
      int most = 0;
      for (int axis = 0; axis < Layout::dim; ++axis) {
        const int lines = along[first_across(axis)] * layers(axis);
        most = max(most, lines * (along[axis] / nodes + extra_points));
      }
      return most + padding<Real>;
    }
    constexpr int copy_stride() const {
      int most = 0;
      for (int axis = 0; copies && axis < Layout::dim; ++axis) {
        most = max(most, along[first_across(axis)] * (along[axis] + 2 * reach) + padding<Real>);
      }
      return most;
    }
    constexpr Index reals() const {
      return Index{node_stride()} * Wanted.per_node + Index{point_stride()} * Wanted.per_point +
             Index{copy_stride()} * (Wanted.values + Wanted.per_node);
    }
  };

  /// Returns the axis along which to shrink the tile, or `none` if the tile fits. That is usually
  /// the longest axis, but x is spared, for long vectors on a CPU and coalesced reads on a GPU.
  static constexpr int axis_to_cut(const Sizes& tile) {
    const Index bytes = tile.reals() * Index{sizeof(Real)};
    if (bytes <= comfortable_bytes * (Wanted.uses_lanes ? 2 : 1)) return none;
    if (is_by_node && bytes <= ample_bytes) return none;
    int longest = 0;
    for (int axis = 1; axis < Layout::dim; ++axis) {
      if (tile.along[axis] >= tile.along[longest]) longest = axis;
    }
    if (Wanted.uses_lanes && tile.along[longest] >= 2 * cache_line<Real>) return longest;
    if (is_alone && tile.along[2] > nodes) return 2;
    if (!is_alone && tile.along[0] <= 32) {
      if (tile.along[1] > nodes) return tile.along[2] >= tile.along[1] ? 2 : 1;
      if (bytes <= ample_bytes) return none;
    }
    return tile.along[longest] > nodes ? longest : none;
  }

  static constexpr Sizes choose() {
    Sizes found{{Layout::edge, Layout::rows, Layout::dim > 2 ? Layout::edge : 1}};
    for (int axis = axis_to_cut(found); axis != none; axis = axis_to_cut(found)) {
      int& size = found.along[axis];
      size -= nodes;
      while (Layout::edge % size != 0) size -= nodes;
    }
    return found;
  }

  static constexpr Sizes sizes = choose();

 public:
  template <int Axis>
  static constexpr int size = sizes.along[Axis];
  template <int Axis>
  static constexpr int elements = Axis < Layout::dim ? size<Axis> / nodes : 1;
  /// The number of layers of lines along the axis in one sheet.
  template <int Axis>
  static constexpr int layers = sizes.layers(Axis);

  static constexpr int node_stride = sizes.node_stride();
  static constexpr int point_stride = sizes.point_stride();
  static constexpr int copy_stride = sizes.copy_stride();

  using WorkItems =
      WorkGroup<Layout, sizes.reals(), max(sizes.count() / (is_by_node ? 1 : nodes), 64),
                Layout::cells / sizes.count()>;

  Tile(const LineArguments& arguments, const Group& group)
      : work_group(arguments, group), patch(arguments.stage.context.patches[work_group.item()]) {
    constexpr int along_x = Layout::edge / size<0>;
    constexpr int along_y = Layout::rows / size<1>;
    first = {work_group.part() % along_x * size<0>, work_group.part() / along_x % along_y * size<1>,
             work_group.part() / along_x / along_y * size<2>};
  }

  Real* at_nodes() const { return work_group.memory(); }
  Real* at_flux_points() const { return at_nodes() + Index{node_stride} * Wanted.per_node; }
  Real* copied_values() const { return at_flux_points() + Index{point_stride} * Wanted.per_point; }
  Real* transposed_nodes() const { return copied_values() + Index{copy_stride} * Wanted.values; }

  static int number(const Coordinates& within) {
    constexpr int pitch = sizes.pitch();
    return within[0] + pitch * (within[1] + size<1> * within[2]);
  }

  /// Calls `body(within)` with the tile coordinates of each node, or of every `Step`-th along x.
  template <int Step = 1>
  void for_nodes(const auto& body) const {
    work_group.template each<size<0> / Step, size<1> * size<2>>(
        [&](int x, int row) { body(Coordinates{x * Step, row % size<1>, row / size<1>}); });
  }

  /// Calls `body(for_nodes)` for each batch of nodes, where `for_nodes(visit)` calls `visit(n,
  /// within, offset in the pool)` for each node of the batch.
  template <int Batch, int Step>
  void for_batches(const auto& body) const {
    constexpr int rows = size<1> * size<2> / Batch;
    work_group.template each<size<0> / Step, rows>([&](int x, int first_row) {
      body([&](const auto& visit) {
        HUGONIOT_UNROLL_ALL
        for (int n = 0; n < Batch; ++n) {
          const int row = first_row + n * rows;
          const Coordinates within{x * Step, row % size<1>, row / size<1>};
          visit(n, within, Layout::offset(within));
        }
      });
    });
  }

  WorkItems work_group;
  const Patch& patch;
  /// The coordinates in the patch of the tile's first node.
  Coordinates first{};
};

}  // namespace hugoniot::lines
