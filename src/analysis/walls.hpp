// What a wall must do beyond mirroring the state.
#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Turns each wall of a plasma that a magnetic field threads into a conductor. Mirroring reverses
/// the normal field, and so would destroy it.
void make_threaded_walls_conducting(Case& spec);

}  // namespace hugoniot::analysis
