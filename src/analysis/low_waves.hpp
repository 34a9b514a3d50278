#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Throws InputError if the depth of a sea, in f32, would round the steps of its waves away.
void refuse_waves_below_rounding(const Case& spec);

}  // namespace hugoniot::analysis
