// Layers under half a cell thick. The cells' centres miss or magnify them, unless they are
// averaged.
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

/// Throws InputError for one that cannot be averaged: in a field, in a source that also has the
/// unknowns, or in a source or a boundary rule where it moves.
void check_thin_layers(const Case& spec);

/// Likewise for the source of a header, as far as samples find them.
void check_thin_layers_of_source(const HostEquation& equation);

}  // namespace hugoniot::analysis
