// Waves that are low compared with the sea's depth, which a short mantissa would round away.
#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Makes a packed state store the surface of such a sea instead of its depth. A state in f32 is
/// packed for this, into the same number of bytes. See `kernels/core/surface_coding.hpp`.
void keep_low_waves(Case& spec);

/// Throws InputError if the state stays in plain f32 and its waves would be lost.
void refuse_waves_below_rounding(const Case& spec);

}  // namespace hugoniot::analysis
