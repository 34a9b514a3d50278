// The functions of expressions that the C library lacks. The library's evaluator calls them too.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot::functions {

template <class Real>
Real sign(Real x) {
  return x > 0 ? Real(1) : x < 0 ? Real(-1) : x;
}

/// Returns the remainder with the sign of the divisor, so that it wraps coordinates.
template <class Real>
Real mod(Real x, Real divisor) {
  return x - divisor * floor(x / divisor);
}

// The minimum and the maximum, which propagate a NaN from either argument.
template <class Real>
Real min_or_nan(Real a, Real b) {
  return a < b ? a : b <= a ? b : a + b;
}
template <class Real>
Real max_or_nan(Real a, Real b) {
  return a > b ? a : b >= a ? b : a + b;
}

}  // namespace hugoniot::functions
