// How cells lie in memory.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/clip.hpp"
#include "kernels/core/surface_coding.hpp"
#include "kernels/core/views.hpp"
#include "kernels/numerics/gauss.hpp"
#include "kernels/solid/table.hpp"

namespace hugoniot {

/// What a cell's value stands for: an average, a point value, or a node of an element.
struct Meaning {
  /// The number of nodes along each axis of an element, or 1 without elements. Each node is stored
  /// as a cell.
  int nodes = 1;
  /// Whether a cell holds a point value rather than an average.
  bool is_pointwise = false;
  /// Whether the method's first carried array tells where the subcell limiter has acted.
  bool shows_limiter = false;
  /// The width of the halo if the method works on padded patches; see `kernels/padding`.
  int padding = 0;
};

/// The memory layout of patches with `Edge` cells along each axis. A word is a real, unless the
/// mantissa is shortened.
template <class PhysicsType, int Edge, CarriedSizes Carried = CarriedSizes{},
          int Mantissa = full_mantissa, bool Streamed = false, Meaning Values = Meaning{}>
struct Layout {
  using Physics = PhysicsType;
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Geometry = typename Physics::Geometry;

  static constexpr int dim = Physics::dim;
  static constexpr int edge = Edge;
  static constexpr int rows = dim > 1 ? Edge : 1;
  static constexpr int plane_cells = Edge * rows;
  static constexpr int cells = dim > 2 ? plane_cells* Edge : plane_cells;

  static constexpr int face_cells = cells / Edge;
  static constexpr int children = 1 << dim;

  static constexpr int nodes = Values.nodes;
  static constexpr bool is_pointwise = Values.is_pointwise;
  static constexpr bool shows_limiter = Values.shows_limiter;
  static constexpr int padding = Values.padding;

  /// The counts of all carried values, and of the running maxima among them, which come first.
  static constexpr int carried = Carried.total();
  static constexpr int maxima = Carried.before(1);
  static constexpr CellFormat format() {
    return {Physics::unknowns, Physics::fields, Carried, sizeof(Real), Mantissa};
  }
  static constexpr bool is_packed = Mantissa < full_mantissa;
  static constexpr bool is_streamed = Streamed;
  static constexpr int state_words = format().state_words();

  using Word =
      typename Choice<is_packed, typename UnsignedOf<format().word_bytes()>::Type, Real>::Type;
  using Unpacked = Layout<Physics, Edge, Carried>;
  using Coding = typename Choice<is_packed && Physics::Traits::packs_surface,
                                 SurfaceCoding<Physics, Mantissa>, PlainCoding>::Type;
  using Storage = Words<Word, cells, Mantissa>;
  using View = StateView<State, Physics::unknowns, Storage, Coding>;
  using Block = typename View::Block;
  using Cursor = typename View::Cursor;
  using Record = RecordView<Block, Storage, Real, Carried, Coding>;

  static View view(const StateArrays& arrays) { return {arrays}; }

  /// Returns a view of a cell with its carried values. A ghost cell has none, and shows those of
  /// block 0.
  static Record record(const WholeState& whole, Address at) {
    Record found{view(whole.state) + at, {}};
    if (at.block >= whole.state.patch_blocks) at.block = 0;
    Record::for_arrays([&]<int Array, int Size, int>() {
      constexpr int block_words = Storage::template count<Size>() * cells;
      found.carried[Array] = static_cast<Word*>(whole.carried[Array]) + at.word(block_words);
    });
    return found;
  }

  /// Returns a view of a cell in an array of records.
  static Record record(void* records, Address at) {
    constexpr int record_words = format().words() * cells;
    constexpr int before_fields = format().words_of(Physics::unknowns) * cells;
    Word* first = static_cast<Word*>(records) + at.word(record_words);
    Record found{{first, first + before_fields}, {}};
    Record::for_arrays([&]<int Array, int, int>() {
      constexpr int before = format().words_before(Array) * cells;
      found.carried[Array] = first + before;
    });
    return found;
  }

  /// Returns the record to which a regrid writes a new patch.
  static Record destination(const TransferArguments& arguments, const Transfer& transfer) {
    const Address start{transfer.block, 0};
    return transfer.leaves_rank ? record(arguments.outgoing, start) : record(arguments.made, start);
  }

  /// Returns `q` as it would be after a store and a load. That value, and not the unrounded one,
  /// must be admissible.
  static State as_stored(State q) {
    if constexpr (is_packed) {
      q = Coding::encoded(q);
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < State::size; ++k) q[k] = shortened<Mantissa>(q[k]);
      q = Coding::decoded(q);
    }
    return q;
  }

  static Coordinates coordinates(int cell) {
    return {cell % Edge, cell / Edge % rows, cell / plane_cells};
  }

  static int offset(const Coordinates& at) { return at[0] + Edge * at[1] + plane_cells * at[2]; }

  static int stride(int axis) { return axis == 0 ? 1 : axis == 1 ? Edge : plane_cells; }

  /// Returns the address of a cell in the patch or beyond one of its sides.
  static Address locate(const Patch& patch, const Coordinates& at) {
    Address start = patch.start;
    for (int axis = 0; axis < dim; ++axis) {
      if (at[axis] < 0) start = patch.beyond[side_of(axis, false)];
      if (at[axis] >= Edge) start = patch.beyond[side_of(axis, true)];
    }
    return start + offset(at);
  }

  /// Returns the address of the cell that lies `distance` cells from `at` along the axis.
  static Address locate(const Patch& patch, Coordinates at, int axis, int distance) {
    at[axis] += distance;
    return locate(patch, at);
  }

  /// Returns the first level jump of the side, normal to the axis, that the cell touches, or
  /// `none`.
  static int jump_at(const Patch& patch, const Coordinates& at, int axis) {
    if (at[axis] == 0) return patch.first_jump[side_of(axis, false)];
    return at[axis] == Edge - 1 ? patch.first_jump[side_of(axis, true)] : none;
  }

  /// Returns whether that side of a patch lies on the domain's, which may be periodic.
  static bool is_at_side(const Grid& grid, const Patch& patch, int side) {
    const int last = (grid.cells[side / 2] << patch.level) - Edge;
    return patch.first_cell[side / 2] == side % 2 * last;
  }

  /// With elements or padding: returns whether that side of the box from `at` is on a level jump.
  static bool is_at_jump(const Patch& patch, const Coordinates& at, int side, int width = 1) {
    return at[side / 2] == (side % 2 == 0 ? 0 : Edge - width) && patch.first_jump[side] != none;
  }

  /// Returns the cell's index in an array with one word for each cell.
  static Index cell_number(Address at) { return at.word(cells); }

  /// Returns the volume of the patch's cells, relative to a cell of the coarsest level.
  static double relative_volume(const Patch& patch) { return power_of_two(-dim * patch.level); }

  /// Returns the offset from a cell's centre to its node, in cells. `cell` may lie just below 0.
  static double node_shift(int cell) {
    return nodes == 1 ? 0 : gauss<nodes>().shift((cell + nodes) % nodes);
  }

  /// Returns the quadrature weight of a node, relative to the volume of a cell.
  static double weight(const Coordinates& at) {
    double product = 1;
    for (int axis = 0; nodes > 1 && axis < dim; ++axis) {
      product *= nodes * gauss<nodes>().weight[at[axis] % nodes];
    }
    return product;
  }

  /// Returns a cell's indices among all cells of its level.
  static Coordinates indices(const Patch& patch, Coordinates at) {
    for (int axis = 0; axis < dim; ++axis) at[axis] += patch.first_cell[axis];
    return at;
  }

  static Geometry geometry(const Grid& grid, const Patch& patch, const Coordinates& at) {
    return {grid, patch.level, indices(patch, at)};
  }

  /// Returns how a cell lies to the solid; see `kernels/solid/table.hpp`.
  static int status(const Grid& grid, const Patch& patch, const Coordinates& at) {
    if constexpr (Physics::Traits::has_solid) {
      return solid::table_of(grid).status(indices(patch, at), patch.level);
    }
    return solid::regular;
  }

  /// Returns whether the patch has cells that the kernels of a solid redo. What a sweep finds in it
  /// does not count, so a later pass finds its rate.
  static bool meets_solid(const Grid& grid, const Patch& patch) {
    if constexpr (Physics::Traits::has_solid) {
      return solid::table_of(grid).node(indices(patch, {}), patch.level) != solid::regular;
    }
    return false;
  }

  /// Returns whether a stage reports the rate of its result in the patch.
  static bool checks(const StageArguments& stage, const Patch& patch) {
    return stage.checks && !meets_solid(stage.context.grid, patch);
  }

  /// Returns the way from a cell's centre to the centroid of its fluid, in cells.
  static Point<3> to_centroid(const Grid& grid, const Patch& patch, const Coordinates& at) {
    Point<3> way{};
    if constexpr (Physics::Traits::has_solid) {
      way = solid::table_of(grid).shift(status(grid, patch, at));
      for (int axis = 0; axis < dim; ++axis) {
        way[axis] *= grid.inverse_spacing[axis] * power_of_two(patch.level);
      }
    }
    return way;
  }

  /// Returns the weight of a cell or a node in an integral over its patch.
  static double weight(const Grid& grid, const Patch& patch, const Coordinates& at) {
    if constexpr (Physics::Traits::has_solid) {
      return solid::table_of(grid).volume(status(grid, patch, at));
    }
    return weight(at) * geometry(grid, patch, at).volume_factor();
  }

  /// Returns the centre of a cell, or with elements the position of a node.
  static Point<dim> centre(const Grid& grid, const Patch& patch, const Coordinates& at) {
    Point<dim> x{};
    for (int axis = 0; axis < dim; ++axis) {
      if constexpr (nodes == 1) {
        x[axis] = geometry(grid, patch, at).centre(grid, axis);
      } else {
        const double to_node = 0.5 + node_shift(at[axis]);
        x[axis] = Geometry::coordinate(grid, axis, patch.first_cell[axis] + at[axis] + to_node,
                                       patch.level);
      }
    }
    return x;
  }
};

}  // namespace hugoniot
