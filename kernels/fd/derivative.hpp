// The central difference of fourth order.
#pragma once

namespace hugoniot::fd {

/// Of the values `at(distance)`, over one cell.
template <class Real>
auto derivative(const auto& at) {
  return Real(2.0 / 3) * (at(1) - at(-1)) - Real(1.0 / 12) * (at(2) - at(-2));
}

}  // namespace hugoniot::fd
