#pragma once

/// Of two properties that are not negative: from -1 to 1, and 0 if they are equal.
template <class Real>
Real contrast(Real a, Real b) {
  return (a - b) * (1 / (a + b > 0 ? a + b : 1));
}
