#pragma once

#include "methods/ader_tet/faults.hpp"

namespace hugoniot::seismic {

/// Returns the elements' energies, and the moments and energies of any faults and plastic flow, by
/// their names in the summary. Collective.
std::map<std::string, double> find_energies(const Workspace& workspace, const Faults* faults);

}  // namespace hugoniot::seismic
