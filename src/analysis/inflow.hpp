#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Describes the first jump that a boundary sends in, or returns "". A jump is a value that differs
/// from the initial one at the side, or steps to another level within the time `brief`. Collective.
std::string jump_at_a_boundary(const Case& spec, double duration, double brief);

}  // namespace hugoniot::analysis
