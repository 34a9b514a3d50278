#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

/// Returns a message if the flux or the product does not turn with the equation's vectors. The
/// faces at a solid's surface rely on that.
std::string fault_of_isotropy(const HostEquation& equation, const std::vector<State>& states);

}  // namespace hugoniot::analysis
