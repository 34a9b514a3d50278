#pragma once

#include "analysis/checks.hpp"

namespace hugoniot::analysis {

/// The number of cells on each side of a face over which a scheme smears a front.
inline constexpr int front_reach = 3;

/// Looks for a front at which a stiff source makes the smeared cells run away, so that the mesh
/// would set its speed (LeVeque and Yee, 1990). Returns the fault and its remedy, or else "".
std::string unresolved_front_in(const HostEquation& equation, const std::vector<CellRow>& rows,
                                double time);

}  // namespace hugoniot::analysis
