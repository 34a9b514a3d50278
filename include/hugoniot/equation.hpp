// What an equation's header may use. The interface is described in docs/equations.md.
#pragma once

// Unlike <cmath>, this puts the overloads for float in the global namespace on every device.
#include <math.h>  // NOLINT(modernize-deprecated-headers)

namespace hugoniot {

/// A short array with value semantics. Unlike std::array, it is available on every device.
template <class T, int Size>
struct Vector {
#ifdef HUGONIOT_NO_STATIC_MEMBERS
  enum : int { size = Size };
#else
  static constexpr int size = Size;
#endif
  // Mutable because GCC 12 keeps a wholly const local struct in memory, which stops vectorisation.
  mutable T values[Size];

  constexpr T& operator[](int i) { return values[i]; }
  constexpr const T& operator[](int i) const { return values[i]; }

  friend constexpr Vector operator+(const Vector& a, const Vector& b) {
    Vector sum{};
    for (int i = 0; i < Size; ++i) sum[i] = a[i] + b[i];
    return sum;
  }
  friend constexpr Vector operator-(const Vector& a, const Vector& b) {
    Vector difference{};
    for (int i = 0; i < Size; ++i) difference[i] = a[i] - b[i];
    return difference;
  }
  friend constexpr Vector operator*(T factor, const Vector& a) {
    Vector product{};
    for (int i = 0; i < Size; ++i) product[i] = factor * a[i];
    return product;
  }
};

/// A position, in double precision whatever the precision of the state.
template <int Dim>
using Point = Vector<double, Dim>;

/// An entry of an equation's `unknowns`, `primitives` or `fields`.
struct Variable {
  enum class Kind : unsigned char {
    scalar,
    positive,
    non_negative,
    vector,
    zero_by_default,
    vector3,
    symmetric_tensor,
    tracers
  };
  const char* name;
  Kind kind;
  /// The number of tracers, if the kind is `tracers`.
  int count = 0;
};

/// Declares a variable that may be any finite number.
constexpr Variable scalar(const char* name) { return {name, Variable::Kind::scalar}; }
/// Declares a variable that is above zero in every admissible state.
constexpr Variable positive(const char* name) { return {name, Variable::Kind::positive}; }
/// Declares a variable that is zero or above in every admissible state.
constexpr Variable non_negative(const char* name) { return {name, Variable::Kind::non_negative}; }
/// Declares a component for each axis, `name_x` and so on. They default to zero, and a wall
/// reflects them.
constexpr Variable vector(const char* name) { return {name, Variable::Kind::vector}; }
/// Declares a scalar that is zero if a case leaves it out.
constexpr Variable zero_by_default(const char* name) {
  return {name, Variable::Kind::zero_by_default};
}
/// Declares a `vector` that has three components in any dimension.
constexpr Variable vector3(const char* name) { return {name, Variable::Kind::vector3}; }
/// Declares the components xx, yy, zz, xy, yz and xz, as far as the domain has the axes.
constexpr Variable symmetric_tensor(const char* name) {
  return {name, Variable::Kind::symmetric_tensor};
}
/// Declares a component for each of the case's tracers, with the prefix before its name.
constexpr Variable tracers(const char* prefix, int count) {
  return {prefix, Variable::Kind::tracers, count};
}

/// Returns the index of component (i, j) within a `symmetric_tensor`.
constexpr int tensor_index(int dim, int i, int j) {
  return i == j ? i : i + j == 2 ? dim + 2 : dim + (i + j) / 2;
}

/// A bound that a parameter must exceed.
struct Above {
  double bound;
};

/// A bound that a parameter may also equal.
struct AtLeast {
  double bound;
};

/// The smallest and the largest signed wave speed along an axis.
template <class Real>
struct WaveSpeeds {
  Real slowest;
  Real fastest;
};

/// The fluxes for the two cells at a face, which differ if there is a non-conservative product.
template <class State>
struct FaceFluxes {
  State left;
  State right;
};

/// An entry of an equation's `boundary_kinds`.
struct BoundaryKind {
  /// The interior cell that a ghost cell is made from: the nearest, or its mirror image.
  enum From : unsigned char { nearest, mirrored };
  static constexpr int most_values = 8;

  const char* name;
  From from = nearest;
  /// The values, if any, that a case gives with this kind.
  Variable first = scalar(nullptr);
  Variable second = scalar(nullptr);
};

/// The inputs from which the state of a ghost cell is computed.
template <class State>
struct Ghost {
  using Real = decltype(+State{}.values[0]);

  /// The index into `boundary_kinds`.
  int kind;
  int axis;
  /// The outward normal along `axis`: -1 on a lower side, and 1 on an upper.
  Real outwards;
  State inside;
  /// The initial state of the cell at the boundary.
  State initial;
  Vector<Real, BoundaryKind::most_values> values;
  /// With a gradient flux, the first ghost layer exists twice. This is true for the copy that the
  /// gradients use.
  bool for_gradients;
};

/// A cell that is being refined. Children are numbered with x fastest.
template <class State, int Dim>
struct CellFamily {
  State parent;
  /// The parent's lower and upper neighbour along each axis.
  Vector<State, 2 * Dim> neighbours;
  /// The children as prolongation gives them, with interpolated fields.
  Vector<State, 1 << Dim> interpolated;
  /// The same unknowns, with the fields that the children really have.
  Vector<State, 1 << Dim> children;
  bool must_conserve;
  /// The children as the case's initial values would make them; set only if not `must_conserve`.
  Vector<State, 1 << Dim> initial{};
  /// Each child's volume over the mean of them all, which is 1 on a uniform Cartesian mesh.
  Vector<decltype(+State{}.values[0]), 1 << Dim> volumes{};
};

// Unlike fmin and fmax, each of these is one vector instruction. With a NaN, they return `b`.
constexpr auto min(auto a, auto b) { return a < b ? a : b; }
constexpr auto max(auto a, auto b) { return a > b ? a : b; }

}  // namespace hugoniot
