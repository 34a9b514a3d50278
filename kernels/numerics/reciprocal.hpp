// Reciprocals without dividing. A GPU's division contains a branch, across which it cannot
// interleave other work.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot {

template <class Real>
using BitsOf = typename Choice<sizeof(Real) == 4, unsigned, Bits>::Type;

/// Returns a power of two near the reciprocal of a non-negative number.
template <class Real>
Real rough_reciprocal(Real value) {
  constexpr int fraction_bits = sizeof(Real) == 4 ? 23 : 52;
  constexpr auto unit = BitsOf<Real>{1} << fraction_bits;
  constexpr auto exponent = (~BitsOf<Real>{0} >> 1U) & ~(unit - 1);
  return __builtin_bit_cast(Real,
                            exponent - unit - (__builtin_bit_cast(BitsOf<Real>, value) & exponent));
}

/// Returns the reciprocal, to round-off, of a positive number far from the ends of the range. It
/// refines a guess from the bits, which is within 5.1%, by Newton-type iterations.
template <class Real>
Real reciprocal(Real value) {
  constexpr auto mirror =
      static_cast<BitsOf<Real>>(sizeof(Real) == 4 ? 0x7ef311c7U : Bits{0x7fde6238} << 32U);
  Real result = __builtin_bit_cast(Real, mirror - __builtin_bit_cast(BitsOf<Real>, value));
  Real error = fma(-value, result, Real(1));
  result = fma(result, error, result);
  result = fma(result, error * error, result);
  error = fma(-value, result, Real(1));
  return fma(result, fma(error, error, error), result);
}

/// These take a finite number of any type, but for -0, and for `inverse` also 0. A dialect may
/// overload them with versions that have no branch.
auto inverse(auto value) { return 1 / value; }
auto square_root(auto value) { return sqrt(value); }

}  // namespace hugoniot
