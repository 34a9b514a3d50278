// The open sides of shallow water: what lies beyond them, and how a river comes in and leaves.
#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Gives each open rule its row of `kernels/problem/water_tables.hpp`. An `outflow` becomes
/// `absorbing`, unless copying the last cell is exact there. Throws InputError for a rule that
/// cannot work.
void prepare_open_water(Case& spec);

}  // namespace hugoniot::analysis
