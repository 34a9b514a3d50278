#pragma once

/// Returns the contrast (a - b) / (a + b) of two non-negative values, or 0 if both are zero.
template <class Real>
Real contrast(Real a, Real b) {
  return (a - b) * (1 / (a + b > 0 ? a + b : 1));
}
