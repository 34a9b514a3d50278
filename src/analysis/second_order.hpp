// Checks of a user's equation of second order. Each returns a fault with its remedy, or else "".
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

/// Checks the declared speeds and rates against the shortest waves of the mesh, and the walls
/// against the equation's symmetry.
std::string fault_of_second_order(const HostEquation& equation, const State& q);

/// Checks that a state which the case gives meets the equation's algebraic constraints.
std::string fault_of_projection(const HostEquation& equation, const State& q);

}  // namespace hugoniot::analysis
