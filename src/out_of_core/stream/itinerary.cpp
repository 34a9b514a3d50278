#include "out_of_core/stream/itinerary.hpp"

namespace hugoniot::stream {
namespace {

/// Returns the cells of a box plus a margin, with no bound where the box reaches `limits`.
Extent cells_of(const Domain& domain, const PatchBox& box, const PatchBox& limits, int margin) {
  Extent cells;
  for (int axis = 3 - domain.dim; axis < 3; ++axis) {
    if (box.lower[axis] > limits.lower[axis]) {
      cells.lower[domain_axis(domain, axis)] = box.lower[axis] * domain.patch - margin;
    }
    if (box.upper[axis] < limits.upper[axis]) {
      cells.upper[domain_axis(domain, axis)] = box.upper[axis] * domain.patch + margin;
    }
  }
  return cells;
}

void add_skewed_tile(const Domain& domain, const PatchBox& all, const PatchBox& tile,
                     const Cuts& cuts, std::vector<Slab>& slabs) {
  const int bottom = all.lower[streamed_axis];
  const int top = all.upper[streamed_axis];
  const int near = tile.lower[tiled_axis];
  const int far = tile.upper[tiled_axis];
  const int first_fresh = near > all.lower[tiled_axis] ? near + cuts.depth : near;
  const int first_parked = far < all.upper[tiled_axis] ? far - cuts.depth : far;
  const Index layers_before =
      slabs.empty() ? 0 : slabs.back().first_layer + slabs.back().live.size(streamed_axis);
  for (int from = bottom; from < top; from += cuts.thickness) {
    const int to = std::min(from + cuts.thickness, top);
    Slab& slab = slabs.emplace_back();
    slab.is_skewed = true;
    slab.live = tile.cut(streamed_axis, from - cuts.depth, to);
    slab.first_layer = layers_before + slab.live.lower[streamed_axis] - bottom;
    const PatchBox arriving = tile.cut(streamed_axis, from, to);
    slab.fresh = arriving.cut(tiled_axis, first_fresh, far);
    slab.unparked = arriving.cut(tiled_axis, near, first_fresh);
    const PatchBox leaving = slab.live.cut(streamed_axis, bottom, to < top ? to - cuts.depth : top);
    slab.done = leaving.cut(tiled_axis, near, first_parked);
    slab.parked = leaving.cut(tiled_axis, first_parked, far);
    slab.front = cells_of(domain, slab.fresh, all, 0);
  }
}

}  // namespace

Extent Slab::moved(int lower, int upper) const {
  Extent cells = front;
  for (int axis = 0; axis < 3; ++axis) {
    if (cells.lower[axis] != -Extent::endless()) cells.lower[axis] += lower;
    if (cells.upper[axis] != Extent::endless()) cells.upper[axis] += upper;
  }
  return cells;
}

std::vector<Slab> skewed_slabs(const Domain& domain, const Bounds& bounds, const Cuts& cuts) {
  const PatchBox& all = bounds.all;
  std::vector<Slab> slabs;
  for (int near = all.lower[tiled_axis];; near += cuts.rows - cuts.depth) {
    add_skewed_tile(domain, all, all.cut(tiled_axis, near, near + cuts.rows), cuts, slabs);
    if (near + cuts.rows >= all.upper[tiled_axis]) return slabs;
  }
}

std::vector<Slab> overlapping_slabs(const Domain& domain, const Bounds& bounds, const Cuts& cuts,
                                    int lag) {
  const PatchBox& own = bounds.own;
  const bool is_tiled = cuts.rows < bounds.all.size(tiled_axis);
  const int height = is_tiled ? cuts.rows - 2 * cuts.depth : cuts.rows;
  std::vector<Slab> slabs;
  Index layers_before = 0;
  for (int near = own.lower[tiled_axis]; near < own.upper[tiled_axis]; near += height) {
    for (int from = own.lower[streamed_axis]; from < own.upper[streamed_axis];
         from += cuts.thickness) {
      const PatchBox core =
          own.cut(tiled_axis, near, near + height).cut(streamed_axis, from, from + cuts.thickness);
      Slab& slab = slabs.emplace_back();
      slab.live = slab.done = bounds.all;
      for (int axis = is_tiled ? tiled_axis : streamed_axis; axis < 3; ++axis) {
        slab.done = slab.done.cut(axis, core.lower[axis], core.upper[axis]);
        slab.live =
            slab.live.cut(axis, core.lower[axis] - cuts.depth, core.upper[axis] + cuts.depth);
      }
      slab.fresh = slab.live;
      slab.first_layer = layers_before;
      layers_before += slab.live.size(streamed_axis);
      slab.front = cells_of(domain, slab.done, bounds.all, lag);
    }
  }
  return slabs;
}

}  // namespace hugoniot::stream
