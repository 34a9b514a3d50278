// The cells of a coarse patch that border on finer patches, and the fine faces that they touch.
#pragma once

#include "kernels/amr/registers.hpp"

namespace hugoniot::fv {

/// A face of a fine patch at a level jump.
template <class Layout>
struct FineFace {
  const Jump& jump;
  /// The coordinates of the cell on the upper side of the face.
  Coordinates above;
  /// The same among all cells of its level, as if a periodic axis went on beyond the coarse cell.
  Coordinates indices{};

  /// Returns the address of the cell that lies `distance` cells from `above` along the axis.
  Address along(int axis, int distance) const {
    const bool beyond = (distance < 0) == (jump.side % 2 == 0);
    return (beyond ? jump.fine.beyond : jump.fine.start) + Layout::offset(above) +
           distance * Layout::stride(axis);
  }
};

template <class Layout>
struct CoarseCell {
  static constexpr int dim = Layout::dim;
  static constexpr int edge = Layout::edge;
  static constexpr int fine_faces = Layout::children / 2;

  const Jump* jumps;
  const Grid& grid;
  const Patch& patch;
  Coordinates at{};
  /// Whether another item handles this cell. A cell on several level jumps is corrected once for
  /// all of them, so that their order does not matter.
  bool is_repeated = false;

  /// An item is a cell on a coarse side. Each side has `fine_faces` consecutive jumps in the table.
  CoarseCell(const Context& context, const Jump* all, Index item)
      : jumps(all), grid(context.grid), patch(context.patches[jump_of(item).coarse_patch]) {
    const int side = jump_of(item).side;
    at = SlabShape{dim, edge, 1}.cell(opposite(side), static_cast<int>(item % Layout::face_cells));
    for (int axis = 0; axis < dim; ++axis) at[axis] = min(max(at[axis], 0), edge - 1);
    for (int axis = 0; axis < dim; ++axis) {
      is_repeated |= axis < side / 2 && Layout::jump_at(patch, at, axis) != none;
    }
  }

  const Jump& jump_of(Index item) const { return jumps[item / Layout::face_cells * fine_faces]; }

  /// Returns which face along the axis is at a level jump: 0 (lower), 1 (upper) or `none`.
  int jump_face(int axis) const {
    if (Layout::jump_at(patch, at, axis) == none) return none;
    return at[axis] == 0 ? 0 : 1;
  }

  /// Returns the register entry of the cell's face at the level jump along the axis.
  amr::RegisterEntry<Layout> entry(const Registers& registers, int axis) const {
    return {registers, jumps[Layout::jump_at(patch, at, axis)], at};
  }

  /// Writes `flux.operator()<axis>()` to the register of the item's own side.
  void record(const Registers& registers, Index item, const auto& flux) const {
    const int axis = jump_of(item).side / 2;
    if (axis == 0) entry(registers, 0).write(flux.template operator()<0>());
    if (axis == 1) entry(registers, 1).write(flux.template operator()<1>());
    if constexpr (dim > 2) {
      if (axis == 2) entry(registers, 2).write(flux.template operator()<2>());
    }
  }

  /// Returns the mean of `flux(FineFace)` over the fine faces that cover that face, weighted
  /// with the area of the cell's face.
  template <int Axis>
  auto fine_mean(const auto& flux) const {
    int which = 0;
    for (int axis = dim - 1; axis >= 0; --axis) {
      if (axis != Axis) which = 2 * which + at[axis] / (edge / 2);
    }
    const Jump& jump = jumps[Layout::jump_at(patch, at, Axis) + which];
    Coordinates corner{};
    for (int axis = 0; axis < dim; ++axis) corner[axis] = 2 * (at[axis] - jump.shift[axis]);
    corner[Axis] = jump.side % 2 != 0 ? edge : 0;
    // The diagonals are summed first, so that neither mirroring nor swapping axes changes a bit.
    typename Layout::Physics::Flux sum{};
    typename Layout::Physics::Flux diagonal{};
    HUGONIOT_ROLLED
    for (int n = 0; n < fine_faces; ++n) {
      Coordinates above = corner;
      above[Axis == 0 ? 1 : 0] += n % 2;
      if constexpr (dim > 2) above[Axis == 2 ? 1 : 2] += n % 2 ^ n / 2;
      const Coordinates child = child_at(Axis, above);
      const FineFace<Layout> fine{jump, above, moved(child, Axis, jump_face(Axis))};
      diagonal = diagonal + share_of(child, Axis, flux(fine));
      if (n % 2 == 0) continue;
      sum = sum + diagonal;
      diagonal = {};
    }
    return typename Layout::Real(1.0 / fine_faces) * sum;
  }

 private:
  /// Returns the indices of the cell's child at the fine face below `above`.
  Coordinates child_at(int axis, const Coordinates& above) const {
    Coordinates child = 2 * Layout::indices(patch, at);
    for (int each = 0; each < dim; ++each) {
      child[each] += each == axis ? jump_face(axis) : above[each] % 2;
    }
    return child;
  }

  /// Weights the flux at a child's face by its effect on the totals, relative to this cell's.
  template <class Real, int Size>
  Vector<Real, Size> share_of(const Coordinates& child, int axis, Vector<Real, Size> flux) const {
    if constexpr (!Layout::Geometry::is_uniform()) {
      using Curvature = typename Layout::Physics::StateCurvature;
      const typename Layout::Geometry fine(grid, patch.level + 1, child);
      const auto of_child = Curvature::template weights<Real, Size>(fine);
      const auto own = Curvature::template weights<Real, Size>(Layout::geometry(grid, patch, at));
      flux = Curvature::through(fine, axis, jump_face(axis), flux);
      for (int k = 0; k < Size; ++k) flux[k] *= of_child[k] / own[k];
    }
    return flux;
  }
};

}  // namespace hugoniot::fv
