#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Refuses a potential that is not finite in the ghost cells, or jumps at a periodic side.
void check_potential(const Case& spec);

}  // namespace hugoniot::analysis
