// A *tile* is the box of a patch's elements that one work-group processes. For finite differences,
// each cell counts as an element.
#pragma once

#include "kernels/lines/box.hpp"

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

/// The storage that a tile of some size takes, and the choice of that size.
template <class Layout, Needs Wanted>
struct TileSizes : Sizes {
  using Real = typename Layout::Real;

  /// A CPU works on a copy of each layer, since a pool's strides cause cache conflicts. Its vectors
  /// run across the lines, so for x the copy is transposed.
  static constexpr bool copies() { return is_alone && Layout::dim > 1; }

  constexpr int layers(int axis) const { return is_alone ? 1 : along[second_across(axis)]; }
  constexpr int point_stride() const {
    int most = 0;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int lines = along[first_across(axis)] * layers(axis);
      most = max(most, lines * (along[axis] / Layout::nodes + Wanted.extra_points));
    }
    return most + padding<Real>;
  }
  constexpr int copy_stride() const {
    int most = 0;
    for (int axis = 0; copies() && axis < Layout::dim; ++axis) {
      const int values = along[first_across(axis)] * (along[axis] + 2 * Wanted.reach);
      most = max(most, values + padding<Real>);
    }
    return most;
  }
  constexpr Index reals() const {
    return Index{node_stride<Real>()} * Wanted.per_node + Index{point_stride()} * Wanted.per_point +
           Index{copy_stride()} * (Wanted.values + Wanted.per_node);
  }
  constexpr int work() const { return max(count() / (Wanted.is_by_node ? 1 : Layout::nodes), 64); }

  /// Returns the axis along which to shrink the tile, or `none` if the tile fits. That is usually
  /// the longest axis, but x is spared, for long vectors on a CPU and coalesced reads on a GPU.
  constexpr int axis_to_cut() const {
    constexpr int nodes = Layout::nodes;
    const Index bytes = reals() * Index{sizeof(Real)};
    if (bytes <= comfortable_bytes * (Wanted.uses_lanes ? 2 : 1)) return none;
    if (Wanted.is_by_node && bytes <= ample_bytes) return none;
    int longest = 0;
    for (int axis = 1; axis < Layout::dim; ++axis) {
      if (along[axis] >= along[longest]) longest = axis;
    }
    if (Wanted.uses_lanes && along[longest] >= 2 * cache_line<Real>) return longest;
    if (is_alone && along[2] > nodes) return 2;
    if (!is_alone && along[0] <= 32) {
      if (along[1] > nodes) return along[2] >= along[1] ? 2 : 1;
      if (bytes <= ample_bytes) return none;
    }
    return along[longest] > nodes ? longest : none;
  }

  static constexpr TileSizes chosen() {
    TileSizes found{{{Layout::edge, Layout::rows, Layout::dim > 2 ? Layout::edge : 1}}};
    for (int axis = found.axis_to_cut(); axis != none; axis = found.axis_to_cut()) {
      int& size = found.along[axis];
      size -= Layout::nodes;
      while (Layout::edge % size != 0) size -= Layout::nodes;
    }
    return found;
  }
};

template <class Layout, Needs Wanted>
using BoxOfTile =
    Box<Layout, Sizes(TileSizes<Layout, Wanted>::chosen()),
        TileSizes<Layout, Wanted>::chosen().reals(), TileSizes<Layout, Wanted>::chosen().work()>;

template <class Layout, Needs Wanted>
class Tile : public BoxOfTile<Layout, Wanted> {
  using Base = BoxOfTile<Layout, Wanted>;
  using Real = typename Layout::Real;
  static constexpr auto sizes = TileSizes<Layout, Wanted>::chosen();

 public:
  static constexpr bool copies = sizes.copies();
  static constexpr int reach = Wanted.reach;
  static constexpr int extra_points = Wanted.extra_points;
  static constexpr bool is_by_node = Wanted.is_by_node;
  template <int Axis>
  static constexpr int elements = Axis < Layout::dim ? sizes.along[Axis] / Layout::nodes : 1;
  /// The number of layers of lines along the axis in one sheet.
  template <int Axis>
  static constexpr int layers = sizes.layers(Axis);
  static constexpr int point_stride = sizes.point_stride();
  static constexpr int copy_stride = sizes.copy_stride();

  using Base::Base;

  Real* at_flux_points() const {
    return this->at_nodes() + Index{Base::node_stride} * Wanted.per_node;
  }
  Real* copied_values() const { return at_flux_points() + Index{point_stride} * Wanted.per_point; }
  Real* transposed_nodes() const { return copied_values() + Index{copy_stride} * Wanted.values; }
};

}  // namespace hugoniot::lines
