// How cells lie in memory.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/clip.hpp"
#include "kernels/core/surface_coding.hpp"
#include "kernels/numerics/gauss.hpp"

namespace hugoniot {

// Every load and store of unpacked states, of scratch memory and of temporaries goes through these.
// Not memcpy or bit_cast: GCC would move the members as integers, and not vectorise.

/// A `Member` is a real, or several that follow one another in memory.
template <class T, class Member>
T load_members(const auto* first, auto stride) {
  T value;
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < static_cast<int>(sizeof(T) / sizeof(Member)); ++k) {
    reinterpret_cast<Member*>(&value)[k] = *reinterpret_cast<const Member*>(first + k * stride);
  }
  return value;
}

template <int Count, class Member, class T>
void store_members(auto* first, auto stride, const T& value) {
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < Count; ++k) {
    *reinterpret_cast<Member*>(first + k * stride) = reinterpret_cast<const Member*>(&value)[k];
  }
}

template <class T>
struct Mutable {
  using Type = T;
};
template <class T>
struct Mutable<const T> : Mutable<T> {};

/// Values of a struct of reals, stored member by member, `Stride` apart.
template <class T, class Real, int Stride, class Member = typename Mutable<Real>::Type>
struct Strided {
  Real* data;

  static constexpr int members() { return sizeof(T) / sizeof(Member); }

  Real* address(Index at, int member) const { return data + at + member * Stride; }

  T load(Index at) const { return load_members<T, Member>(data + at, Stride); }

  template <int Count = members()>
  void store(Index at, const T& value) const {
    store_members<Count, Member>(data + at, Stride, value);
  }

  Strided operator+(Index shift) const { return {data + shift}; }
};

/// What the value of a cell is.
struct Meaning {
  /// Along each axis of an element, whose nodes then stand in the places of cells; else 1.
  int nodes = 1;
  /// Whether it is the value at a point, rather than an average.
  bool is_pointwise = false;
  /// Whether the last of the maxima instead tells where the subcell limiter has acted.
  bool shows_limiter = false;
};

/// Patches with `Edge` cells along each axis. A cell has a state, and then its running maxima.
/// Positions in a pool count words, which are reals unless the mantissa is shortened.
template <class PhysicsType, int Edge, int MaximaCount = 0, int Mantissa = full_mantissa,
          bool Streamed = false, Meaning Values = Meaning{}>
struct Layout {
  using Physics = PhysicsType;
  using Real = typename Physics::Real;
  using State = typename Physics::State;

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

  static constexpr int maxima = MaximaCount;
  static constexpr int tracked = maxima - (shows_limiter ? 1 : 0);
  static constexpr CellFormat format() {
    return {Physics::unknowns, Physics::fields, maxima, sizeof(Real), Mantissa};
  }
  static constexpr bool is_packed = Mantissa < full_mantissa;
  static constexpr bool is_streamed = Streamed;
  static constexpr int state_words = format().state_words();
  static constexpr Index block = Index{cells} * format().words();

  using Word =
      typename Choice<is_packed, typename UnsignedOf<format().word_bytes()>::Type, Real>::Type;
  using Maxima = Vector<Real, max(maxima, 1)>;
  using Unpacked = Layout<Physics, Edge, maxima>;

  using Coding = typename Choice<is_packed && Physics::Traits::packs_surface,
                                 SurfaceCoding<Physics, Mantissa>, PlainCoding>::Type;

  template <class T, class AnyWord, int Leading, class AnyCoding = PlainCoding>
  using ViewOf = typename Choice<is_packed, Packed<T, AnyWord, cells, Mantissa, Leading, AnyCoding>,
                                 Strided<T, AnyWord, cells>>::Type;
  using View = ViewOf<State, Word, Physics::unknowns, Coding>;
  using ConstView = ViewOf<State, const Word, Physics::unknowns, Coding>;

  static View view(void* pool) { return {static_cast<Word*>(pool)}; }
  static ConstView view(const void* pool) { return {static_cast<const Word*>(pool)}; }

  /// Every pool has the fields already.
  static void store_unknowns(auto pool, Index position, const State& q) {
    pool.template store<Physics::unknowns>(position, q);
  }

  /// What a pool would give back. That, and not the result of the arithmetic, must be admissible.
  static State as_stored(State q) {
    if constexpr (is_packed) {
      q = Coding::encoded(q);
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < State::size; ++k) q[k] = shortened<Mantissa>(q[k]);
      q = Coding::decoded(q);
    }
    return q;
  }

  static Maxima load_maxima(auto pool, Index position) {
    if constexpr (maxima == 0) {
      return {};
    } else {
      return ViewOf<Maxima, const Word, maxima>{pool.address(position, state_words)}.load(0);
    }
  }

  static void store_maxima(View pool, Index position, const Maxima& values) {
    if constexpr (maxima > 0) {
      ViewOf<Maxima, Word, maxima>{pool.address(position, state_words)}.store(0, values);
    }
  }

  static auto* limited(auto pool, Index position) {
    return pool.address(position, state_words + maxima - 1);
  }

  static Coordinates coordinates(int cell) {
    return {cell % Edge, cell / Edge % rows, cell / plane_cells};
  }

  static int offset(const Coordinates& at) { return at[0] + Edge * at[1] + plane_cells * at[2]; }

  static int stride(int axis) { return axis == 0 ? 1 : axis == 1 ? Edge : plane_cells; }

  /// The position in the pool of a cell of the patch, or of one beyond a side.
  static Index locate(const Patch& patch, const Coordinates& at) {
    Index start = patch.start;
    for (int axis = 0; axis < dim; ++axis) {
      if (at[axis] < 0) start = patch.beyond[side_of(axis, false)];
      if (at[axis] >= Edge) start = patch.beyond[side_of(axis, true)];
    }
    return start + offset(at);
  }

  /// Likewise of the cell at a distance along an axis.
  static Index locate(const Patch& patch, Coordinates at, int axis, int distance) {
    at[axis] += distance;
    return locate(patch, at);
  }

  /// The first jump of the side along the axis that the cell lies on, or `none`.
  static int jump_at(const Patch& patch, const Coordinates& at, int axis) {
    if (at[axis] == 0) return patch.first_jump[side_of(axis, false)];
    return at[axis] == Edge - 1 ? patch.first_jump[side_of(axis, true)] : none;
  }

  /// With elements: whether that side of a box of cells, which begins at `at`, is at a level jump.
  static bool is_at_jump(const Patch& patch, const Coordinates& at, int side, int width = 1) {
    return at[side / 2] == (side % 2 == 0 ? 0 : Edge - width) && patch.first_jump[side] != none;
  }

  /// The position of the same cell in a pool that has one value a cell.
  static Index cell_number(Index position) { return position / block * cells + position % block; }

  /// Of a cell, over that on the coarsest level.
  static double relative_volume(const Patch& patch) { return power_of_two(-dim * patch.level); }

  /// From the centre of a cell to its node, in cells. The cell may lie just below 0.
  static double node_shift(int cell) {
    return nodes == 1 ? 0 : gauss<nodes>().shift((cell + nodes) % nodes);
  }

  /// Of a node in a sum over cells.
  static double weight(const Coordinates& at) {
    double product = 1;
    for (int axis = 0; nodes > 1 && axis < dim; ++axis) {
      product *= nodes * gauss<nodes>().weight[at[axis] % nodes];
    }
    return product;
  }

  /// Or the node.
  static Point<dim> centre(const Grid& grid, const Patch& patch, const Coordinates& at) {
    Point<dim> x{};
    for (int axis = 0; axis < dim; ++axis) {
      const double to_centre = nodes == 1 ? 0.5 : 0.5 + node_shift(at[axis]);
      x[axis] = grid.coordinate(axis, patch.first_cell[axis] + at[axis] + to_centre, patch.level);
    }
    return x;
  }
};

}  // namespace hugoniot
