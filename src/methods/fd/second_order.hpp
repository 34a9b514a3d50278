// Finite differences of order 4 or 6 for an equation that is of second order in space, with
// upwinded advection and Kreiss-Oliger dissipation; see `kernels/fd/second_order.hpp`.
#pragma once

#include "case/method.hpp"

namespace hugoniot {

Scheme read_second_differences(const Entry& table, Scope& scope);

}  // namespace hugoniot
