// The messages for a step that cannot be taken.
#pragma once

#include "stepping/step_queue.hpp"

namespace hugoniot {

/// Returns the message for a fixed step that exceeds the stability limit at that rate.
std::string excess_of(const Clock& clock, double rate);

/// Names a series that does not cover the time, and so gives NaN. Returns "" if all cover it.
std::string missing_series(const Case& spec, double time);

/// Returns a sentence about the cell that limits the step, or "" if a boundary does. Collective.
std::string fastest_cell(const StepQueue& steps);

/// Throws NumericalError for a step that is too short to advance the time. Collective.
[[noreturn]] void report_stall(const StepQueue& steps);

}  // namespace hugoniot
