#pragma once

#include "methods/ader_tet/model.hpp"

namespace hugoniot::seismic {

/// Returns the largest ratio of an element's step to its stability limit. Collective.
double largest_courant(const Model& model);

/// Throws InputError for a fixed step above the limit, and for a run in which waves would grow.
/// Collective.
void refuse_unstable_run(const Model& model);

}  // namespace hugoniot::seismic
