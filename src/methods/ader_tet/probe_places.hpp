#pragma once

#include "methods/ader_tet/touches.hpp"

namespace hugoniot::seismic {

/// Returns the element that each of the case's probes reads. A station in a sea is lowered to its
/// floor, and a probe on that floor reads the solid. Collective; throws InputError.
std::vector<Touch> place_probes(const Model& model);

}  // namespace hugoniot::seismic
