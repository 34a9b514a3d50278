// What an equation's header may use. The interface is described in docs/equations.md.
#pragma once

// Unlike <cmath>, this puts the overloads for float in the global namespace on every device.
#include <math.h>  // NOLINT(modernize-deprecated-headers)

namespace hugoniot {

/// A short array with value semantics. Unlike std::array, it is available on every device.
template <class T, int Size>
struct Vector {
  static constexpr int size = Size;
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

/// An entry of an equation's `unknowns` or `primitives`.
struct Variable {
  enum class Kind : unsigned char { scalar, positive, non_negative, vector };
  const char* name;
  Kind kind;
};

/// Any finite number.
constexpr Variable scalar(const char* name) { return {name, Variable::Kind::scalar}; }
/// A state is admissible only where this is above zero.
constexpr Variable positive(const char* name) { return {name, Variable::Kind::positive}; }
/// A state is admissible only where this is zero or above.
constexpr Variable non_negative(const char* name) { return {name, Variable::Kind::non_negative}; }
/// One component an axis, `name_x` and so on. They default to zero, and a wall reflects them.
constexpr Variable vector(const char* name) { return {name, Variable::Kind::vector}; }

/// A bound that a parameter must exceed.
struct Above {
  double bound;
};

/// The smallest and the largest signed wave speed along an axis.
template <class Real>
struct WaveSpeeds {
  Real slowest;
  Real fastest;
};

// Unlike fmin and fmax, each of these is one vector instruction. With a NaN, they return `b`.
constexpr auto min(auto a, auto b) { return a < b ? a : b; }
constexpr auto max(auto a, auto b) { return a > b ? a : b; }

}  // namespace hugoniot
