// Layers under half a cell thick. The cells' centres miss or magnify them, unless they are
// averaged.
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

/// Throws InputError for a thin layer that cannot be averaged: one in a field, one in a source that
/// also uses the unknowns, or a moving one in a source or a boundary rule.
void check_thin_layers(const Case& spec);

/// Makes the same check for the source of a header, as far as sampling finds its layers.
void check_thin_layers_of_source(const HostEquation& equation);

}  // namespace hugoniot::analysis
