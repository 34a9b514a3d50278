#pragma once

#include "analysis/checks.hpp"

namespace hugoniot::analysis {

/// The cells on each side of a face over which a scheme smears a front.
inline constexpr int front_reach = 3;

/// Seeks a front at which the source makes the smeared cells run away, so that the mesh and not the
/// equation would set its speed (LeVeque and Yee). Gives the fault and its remedy, or else nothing.
std::string unresolved_front_in(const HostEquation& equation, const std::vector<CellRow>& rows,
                                double time);

}  // namespace hugoniot::analysis
