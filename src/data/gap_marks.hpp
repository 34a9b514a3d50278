#pragma once

#include <array>
#include <optional>
#include <vector>

namespace hugoniot {

/// Puts NaN in the place of a gap mark, in values with these counts along their axes. Unless one is
/// given, that is any of the usual ones, such as -9999, where it does not fit the other values.
void blank_gap_marks(std::vector<double>& values, const std::array<std::size_t, 3>& counts,
                     std::optional<double> given);

}  // namespace hugoniot
