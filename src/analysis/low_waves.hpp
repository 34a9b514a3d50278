// Waves that are low beside the depth of their sea, which a short mantissa would round away.
#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Has a packed state hold the surface of such a sea. A state in f32 is packed for that, into as
/// many bytes. See `kernels/core/surface_coding.hpp`.
void keep_low_waves(Case& spec);

/// Throws InputError if that was not possible, and the waves would be lost.
void refuse_waves_below_rounding(const Case& spec);

}  // namespace hugoniot::analysis
