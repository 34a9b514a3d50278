// The mesh as kernels see it.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/arrays.hpp"

namespace hugoniot {

/// Sides are numbered x_lower, x_upper, y_lower and so on.
constexpr int side_of(int axis, bool upper) { return 2 * axis + (upper ? 1 : 0); }
constexpr int opposite(int side) { return side ^ 1; }
/// The step along its axis that leaves a patch through the side.
constexpr int outwards(int side) { return side % 2 == 0 ? -1 : 1; }

/// Whether a child is the upper one along the axis. Children are numbered with x fastest.
constexpr int child_bit(int child, int axis) { return child >> axis & 1; }

constexpr double power_of_two(int exponent) {
  return __builtin_bit_cast(double, static_cast<Bits>(1023 + exponent) << 52U);
}

/// A cell's coordinates within a patch. At most one of them may lie outside it, but see
/// `Diagonals`.
using Coordinates = Vector<int, 3>;

/// A row of the neighbour table. Cell (i, j, k) of a patch with p cells an edge lies at
/// `start + i + p * j + p * p * k`.
struct Patch {
  Address start;
  /// What takes the place of `start` for the cells beyond each side, whose coordinate is below 0 or
  /// from p on. It leads into a neighbour or into a ghost slab; kernels cannot tell which.
  Address beyond[6];
  /// The coordinates of cell (0, 0, 0) among all cells of its level.
  int first_cell[3];
  int level;
  /// Among all patches of its rank, of which a table may have only some.
  int number;
  /// For a side with finer neighbours, the first of their consecutive jumps. With elements, a
  /// side with a coarser one has the `fine_link` of its jump. Else it is `none`.
  int first_jump[6];
  /// A streamed pass unrolls periodic axes. This many lengths of the domain lie between the patch
  /// and the copy of it that the row is for.
  signed char laps[3];
  /// Whether it is such a copy or another rank's patch, whose cells a pass spoils from the outside
  /// in. They must not report.
  bool is_halo;

  /// From the number of a jump to its link, and back.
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
/// What leaving through a side adds to a direction.
constexpr int turn_towards(int side) { return outwards(side) * direction_stride(side / 2); }
constexpr int step_along(int direction, int axis) {
  return direction / direction_stride(axis) % 3 - 1;
}

/// Where gradients and stencils find the cells around a patch, which may lie beyond several sides.
struct Diagonals {
  /// Like a patch's, for each direction; its own `start` is in the middle. At the domain's
  /// boundary, gradients have a layer of their own. A direction that is not present leads into the
  /// patch.
  Address beyond[directions];
  /// A bit for each direction through several sides. There are none at a level jump, or beyond an
  /// edge of the domain, and gradients have no corners.
  unsigned present;
  /// A bit for each side at the domain's boundary.
  unsigned ends;

  static constexpr int number(int side) { return no_direction + turn_towards(side); }
  static constexpr int number(int side, int other) { return number(side) + turn_towards(other); }

  /// Of those that gradients have.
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

/// The ghost cells beyond a side at the domain's boundary that belong to the next patch in a
/// direction along it.
struct BoundaryStrip {
  BoundarySlab slab;
  int towards;
};

/// A side of a fine patch, and the coarse patch beyond it. One of the two may belong to another
/// rank; its `start` then leads into a slab that holds a copy of its outer layers.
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

    /// Like a `beyond` of the coarse patch; for a fine flank, of twice the coordinates.
    Address beyond;
    Kind kind;
  };

  Party fine;
  Party coarse;
  /// For each axis along the side.
  Flank flanks[3];
  /// Fine cell f lies in the coarse patch's cell `shift + f / 2`.
  Coordinates shift;
  /// Of the fine patch.
  int side;
  /// `none` if another rank has it, which then also has its ghost cells.
  int coarse_patch;
  int fine_patch;
};

/// The cells of a patch or slab that have one coordinate along the axis. Ranks exchange these.
struct Layer {
  /// Of its first cell.
  Address start;
  int axis;
};

/// Where a patch of a new mesh comes from, and where it goes.
struct Transfer {
  /// The row in the old table; for a coarsened patch, that of the first child.
  int source;
  /// The new level less the old: -1, 0 or 1.
  int change;
  /// Which child of its source a refined patch is.
  int child;
  /// Its block in the new state, or its record in the outgoing messages if it changes rank.
  int block;
  bool leaves_rank;
  /// Whether that counts for more than the balance of a cell that is partly empty.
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

/// Of the coarsest level.
struct Grid {
  double centre[3];
  double spacing[3];
  double inverse_spacing[3];
  int cells[3];
  bool is_periodic[3];
  /// The finest level that there may be, and the finest that any rank has.
  int levels;
  int finest_in_use;

  /// Of a point that is so many cells of a level from the lower end. It is measured from the
  /// domain's centre, so that mirrored cells get mirrored coordinates.
  double coordinate(int axis, double cells_in, int level) const {
    return centre[axis] + (cells_in * power_of_two(-level) - 0.5 * cells[axis]) * spacing[axis];
  }

  double cell_centre(int axis, int cell, int level) const {
    return coordinate(axis, cell + 0.5, level);
  }
};

/// What a patch's cells ask of the next mesh. The bit of a direction asks for one level more than
/// the patch has, there.
namespace tag {

inline constexpr Bits refine = Bits{1} << no_direction;
inline constexpr Bits keep = Bits{1} << directions;

}  // namespace tag

}  // namespace hugoniot
