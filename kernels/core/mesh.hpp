// The mesh as kernels see it.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/arrays.hpp"

namespace hugoniot {

/// The finest level that a case may have.
inline constexpr int max_level = 20;
/// Selects all patches where a level could select some.
inline constexpr int every_level = -1;

/// Sides are numbered x_lower, x_upper, y_lower and so on.
constexpr int side_of(int axis, bool upper) { return 2 * axis + (upper ? 1 : 0); }
constexpr int opposite(int side) { return side ^ 1; }
/// Returns the outward direction of a side along its axis: -1 or 1.
constexpr int outwards(int side) { return side % 2 == 0 ? -1 : 1; }

/// Whether a child is the upper one along the axis. Children are numbered with x fastest.
constexpr int child_bit(int child, int axis) { return child >> axis & 1; }

constexpr double power_of_two(int exponent) {
  return __builtin_bit_cast(double, static_cast<Bits>(1023 + exponent) << 52U);
}

/// A cell's coordinates within a patch. At most one of them may lie outside the patch, except with
/// `Diagonals`.
using Coordinates = Vector<int, 3>;

/// Returns the indices of a cell's child on the next level.
constexpr Coordinates child_of(const Coordinates& cell, int child) {
  return 2 * cell + Coordinates{child_bit(child, 0), child_bit(child, 1), child_bit(child, 2)};
}

constexpr Coordinates moved(Coordinates cell, int axis, int distance) {
  // A selection, unlike an index that is known only at run time, keeps the cell in registers.
  for (int each = 0; each < 3; ++each) cell[each] += each == axis ? distance : 0;
  return cell;
}

/// A row of the neighbour table. Cell (i, j, k) of a patch with p cells an edge lies at
/// `start + i + p * j + p * p * k`.
struct Patch {
  Address start;
  /// For each side, the address that replaces `start` for the cells beyond it, whose coordinate is
  /// below 0 or at least p. It leads into a neighbour or a ghost slab; kernels cannot tell which.
  Address beyond[6];
  /// The coordinates of cell (0, 0, 0) among all cells of its level.
  int first_cell[3];
  int level;
  /// The patch's number among all patches of its rank. A table may hold only some of them.
  int number;
  /// For each side with finer neighbours, the first of their consecutive level jumps. If level
  /// jumps have no slabs, a side with a coarser neighbour holds the `fine_link` of its jump. Any
  /// other side holds `none`.
  int first_jump[6];
  /// The number of domain lengths between the patch and the periodic copy that this row describes.
  /// A streamed pass unrolls periodic axes into such copies.
  signed char laps[3];
  /// Whether the row is such a copy or another rank's patch. A pass invalidates those cells from
  /// the outside in, so they must not report to the clock.
  bool is_halo : 1;
  /// A bit for each side that has an area, and no neighbour of the same level.
  unsigned char ends : 6;

  /// Maps the number of a jump to its link. It is its own inverse.
  static constexpr int fine_link(int number) { return none - 1 - number; }
};

/// A box of cells, counted along unrolled axes.
struct Extent {
  static constexpr int endless() { return 0x7fffffff; }

  int lower[3] = {-endless(), -endless(), -endless()};
  int upper[3] = {endless(), endless(), endless()};
};

/// The ghost cells beyond one side of a patch, at the domain's boundary.
struct BoundarySlab {
  int patch;
  int side;
};

/// Direction x + 3 y + 9 z leads to the neighbour at (x - 1, y - 1, z - 1).
inline constexpr int directions = 27;
inline constexpr int no_direction = directions / 2;
constexpr int direction_stride(int axis) { return axis == 0 ? 1 : axis == 1 ? 3 : 9; }
/// Returns what a step through the side adds to the number of a direction.
constexpr int turn_towards(int side) { return outwards(side) * direction_stride(side / 2); }
constexpr int step_along(int direction, int axis) {
  return direction / direction_stride(axis) % 3 - 1;
}

/// The neighbours of a patch in all directions, also across edges and corners, for gradients and
/// stencils.
struct Diagonals {
  /// `Patch::beyond` for each direction, with the patch's own `start` in the middle. At the
  /// domain's boundary, gradients have their own ghost layer. An absent direction leads into the
  /// patch itself.
  Address beyond[directions];
  /// A bit for each diagonal direction that has a neighbour. There is none at a level jump or
  /// beyond an edge of the domain, and gradients have none across corners.
  unsigned present;
  /// A bit for each side at the domain's boundary.
  unsigned ends;

  static constexpr int number(int side) { return no_direction + turn_towards(side); }
  static constexpr int number(int side, int other) { return number(side) + turn_towards(other); }

  /// Returns the bits of all diagonal directions that gradients use.
  static constexpr unsigned all(int dim) {
    unsigned bits = 0;
    for (int side = 0; side < 2 * dim; ++side) {
      for (int other = 0; other < side / 2 * 2; ++other) bits |= 1U << number(side, other);
    }
    return bits;
  }

  constexpr bool has(int side, int other) const {
    return (present >> number(side, other) & 1U) != 0;
  }
};

/// The ghost cells beyond a side at the domain's boundary that belong to the next patch along that
/// boundary, in the direction `towards`.
struct BoundaryStrip {
  BoundarySlab slab;
  int towards;
};

/// A level jump: a side of a fine patch, and the coarse patch beyond it. One of the two may belong
/// to another rank; its `start` then leads into a slab that holds a copy of its outer layers.
struct Jump {
  /// A patch's `start`, and its `beyond` for the side at this jump.
  struct Party {
    Address start;
    Address beyond;
  };

  /// The patch next to the coarse one along the side, at the end that the fine patch shares. The
  /// slopes of the coarse patch's last cells need it.
  struct Flank {
    enum class Kind : unsigned char { absent, coarse, fine };

    /// An address like a `beyond` of the coarse patch. A fine flank takes doubled coordinates.
    Address beyond;
    Kind kind;
  };

  Party fine;
  Party coarse;
  /// The flank along each axis that is tangential to the side.
  Flank flanks[3];
  /// Fine cell f lies in the coarse patch's cell `shift + f / 2`.
  Coordinates shift;
  /// The side of the fine patch on which the jump lies.
  int side;
  /// The rows of the two patches. A row is `none` if another rank owns the patch and its ghost
  /// cells.
  int coarse_patch;
  int fine_patch;
  int coarse_level;
  /// The number of the coarse patch's side among the rank's sides with finer neighbours, which
  /// selects its flux register.
  int coarse_side;
};

/// The cells of a patch or slab that share one coordinate along the axis. Ranks exchange layers.
struct Layer {
  /// The address of the layer's first cell.
  Address start;
  int axis;
  /// The level of its patch.
  int level = 0;
};

/// Where a patch of a new mesh comes from, and where it goes.
struct Transfer {
  /// The row in the old table; for a coarsened patch, that of the first child.
  int source;
  /// The new level minus the old level: -1, 0 or 1.
  int change;
  /// Which child of its source a refined patch is.
  int child;
  /// The patch's block in the new state, or its record in the outgoing messages if it changes rank.
  int block;
  bool leaves_rank;
  /// Whether the transfer must be conservative, even if that unbalances a partly empty cell.
  bool must_conserve = false;
};

/// Numbers the cells of a slab, with x running fastest.
struct SlabShape {
  int dim;
  int edge;
  int width;

  constexpr int cells() const { return width * (dim > 1 ? edge : 1) * (dim > 2 ? edge : 1); }

  constexpr Coordinates cell(int side, int number) const {
    Coordinates at{};
    for (int axis = 0; axis < dim; ++axis) {
      const bool normal = axis == side / 2;
      at[axis] = normal ? number % width + (side % 2 == 0 ? -width : edge) : number % edge;
      number = normal ? number / width : number / edge;
    }
    return at;
  }
};

/// The grid of the coarsest level. `spacing` is the mean size of its cells in their coordinates.
struct Grid {
  double centre[3];
  double spacing[3];
  double inverse_spacing[3];
  int cells[3];
  bool is_periodic[3];
  /// The finest level that is allowed, and the finest level that any rank has.
  int levels;
  int finest_in_use;
  /// The mean volume of the cells.
  double cell_volume;
  /// The largest sum over the axes of a cell's inverse lengths, among all ranks' cells.
  double most_inverse_lengths;
  /// The same, as if each cell were on the coarsest level.
  double most_on_coarsest;
  /// Along a logarithmic axis, the lower end and the logarithm of the ratio of neighbouring cells.
  /// The latter is 0 along any other axis.
  double lower[3];
  double growth[3];
  /// The metric tables of all axes, column by column; see `kernels/geometry/curvilinear.hpp`.
  const double* metric;
  int metric_rows;
  int first_metric_row[3];
  /// The table of `kernels/solid/table.hpp`, or null.
  const double* solid = nullptr;

  /// Returns the coordinate of the point `cells_in` cells of the level from the lower end.
  double coordinate(int axis, double cells_in, int level) const {
    if (growth[axis] == 0) return uniform_coordinate(axis, cells_in, level);
    return lower[axis] * exp(growth[axis] * cells_in * power_of_two(-level));
  }

  /// This counts from the domain's centre, so that mirrored cells get exactly mirrored coordinates.
  double uniform_coordinate(int axis, double cells_in, int level) const {
    return centre[axis] + (cells_in * power_of_two(-level) - 0.5 * cells[axis]) * spacing[axis];
  }

  double cell_centre(int axis, int cell, int level) const {
    return coordinate(axis, cell + 0.5, level);
  }
};

/// The bits of a refinement tag. The bit of a direction requests that the mesh in that direction be
/// one level finer than the patch.
namespace tag {

inline constexpr Bits refine = Bits{1} << no_direction;
inline constexpr Bits keep = Bits{1} << directions;
/// The patch is far too coarse for what it holds.
inline constexpr Bits urgent = keep << 1U;

}  // namespace tag

}  // namespace hugoniot
