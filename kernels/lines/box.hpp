// A box of a patch's nodes that one work-group processes. The boxes of a patch tile it.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/lines/work_group.hpp"

namespace hugoniot::lines {

/// The number of nodes along each axis of a box.
struct Sizes {
  int along[3];

  constexpr int count() const { return along[0] * along[1] * along[2]; }
  /// Returns the row pitch. On a GPU it is odd, so that lines along x have no bank conflicts.
  constexpr int pitch() const { return is_alone ? along[0] : along[0] | 1; }
  /// Returns the stride between the components of an array with a value for each node.
  template <class Real>
  constexpr int node_stride() const {
    return pitch() * along[1] * along[2] + padding<Real>;
  }
};

/// The work-group has `Reals` reals, which start with those at the nodes, and loops of about `Work`
/// iterations.
template <class LayoutType, Sizes Extent, Index Reals, int Work>
class Box {
 public:
  using Layout = LayoutType;
  using Real = typename Layout::Real;
  using WorkItems = WorkGroup<Layout, Reals, Work, Layout::cells / Extent.count()>;

  template <int Axis>
  static constexpr int size = Extent.along[Axis];
  static constexpr int node_stride = Extent.template node_stride<Real>();

  Box(const LineArguments& arguments, const Group& group)
      : work_group(arguments, group), patch(arguments.stage.context.patches[work_group.item()]) {
    constexpr int along_x = Layout::edge / size<0>;
    constexpr int along_y = Layout::rows / size<1>;
    first = {work_group.part() % along_x * size<0>, work_group.part() / along_x % along_y * size<1>,
             work_group.part() / along_x / along_y * size<2>};
  }

  Address origin() const { return patch.start + Layout::offset(first); }
  Real* at_nodes() const { return work_group.memory(); }

  static int number(const Coordinates& within) {
    constexpr int pitch = Extent.pitch();
    return within[0] + pitch * (within[1] + size<1> * within[2]);
  }

  /// Calls `body(within)` with the box coordinates of each node, or of every `Step`-th along x.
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
  /// The coordinates in the patch of the box's first node.
  Coordinates first{};
};

}  // namespace hugoniot::lines
