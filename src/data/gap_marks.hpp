#pragma once

#include <array>
#include <optional>
#include <vector>

namespace hugoniot {

/// Replaces no-data values by NaN, in an array with `counts` values along its axes. Unless a mark
/// is given, a usual one such as -9999 counts wherever it does not fit the other values.
void blank_gap_marks(std::vector<double>& values, const std::array<std::size_t, 3>& counts,
                     std::optional<double> given);

}  // namespace hugoniot
