#pragma once

#include <functional>

#include "tools/tune/trial.hpp"

namespace hugoniot::tune {

/// Measures a choice, and returns nothing if it cannot run or the time is used up.
using Measure = std::function<std::optional<Measurement>(const Choice&)>;

/// Varies one setting at a time, from the case as it is, in the order of their likely gains.
/// Returns all that it has measured, the first report's included.
std::vector<Measurement> search(const Report& first, int most_ranks, const Measure& measure);

}  // namespace hugoniot::tune
