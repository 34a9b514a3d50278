// Waves that are low compared with the sea's depth, which a short mantissa would round away.
#pragma once

#include "case/case.hpp"
#include "case/range.hpp"

namespace hugoniot::analysis {

struct InitialSea {
  double depth = 0;
  /// The range of the surface, which leaves out lakes and rivers on land.
  Range surface{};
  /// The level that half of the volume has its surface below.
  double median_surface = 0;
};

InitialSea initial_sea(const Case& spec);

/// Makes a packed state store the surface of such a sea instead of its depth. A state in f32 is
/// packed for this, into the same number of bytes. See `kernels/core/surface_coding.hpp`.
void keep_low_waves(Case& spec);

/// Throws InputError if the state stays in plain f32 and its waves would be lost.
void refuse_waves_below_rounding(const Case& spec);

}  // namespace hugoniot::analysis
