// Puts into words why a state is inadmissible.
#pragma once

#include "stepping/workspace.hpp"

namespace hugoniot {

/// Returns the position and values of the numbered cell, from the first rank that has one, or "" if
/// no rank does. Collective.
std::string describe_cell(const Workspace& workspace, Pool pool, Bits number);

/// Throws NumericalError with the time, position and variables of the cell or ghost cell that the
/// findings name. `pools` are the states in question, in the order of their times. Collective.
[[noreturn]] void report_inadmissible(const Workspace& workspace, const Findings& findings,
                                      const std::vector<Pool>& pools, std::string_view when,
                                      std::string_view advice);

}  // namespace hugoniot
