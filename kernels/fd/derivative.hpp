// The fourth-order central difference: h f'_i = (8 (f_(i+1) - f_(i-1)) - (f_(i+2) - f_(i-2))) / 12.
#pragma once

namespace hugoniot::fd {

/// Returns the derivative of the values `at(distance)`, times the cell size.
template <class Real>
auto derivative(const auto& at) {
  return Real(2.0 / 3) * (at(1) - at(-1)) - Real(1.0 / 12) * (at(2) - at(-2));
}

}  // namespace hugoniot::fd
