// Fluxes that are not convex, whose waves between two states can be faster than in either.
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

/// Returns the state at that fraction of the straight line between two states.
State along_path(State from, const State& to, double fraction);

/// Returns `count` states between the first and the last, which the solution will pass through.
std::vector<State> states_between(const std::vector<State>& states, int count);

/// Sets `is_nonconvex`, `speed_peaks` and the peak speeds, from some of the case's states. The
/// bounds in `traits` must already be set.
void find_convexity(const HostEquation& equation, const std::vector<State>& states,
                    EquationTraits& traits);

}  // namespace hugoniot::analysis
