#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Throws InputError if a field, or a factor of the unknowns in an inline source, takes some of its
/// values only in layers under half a cell thick. The cells' centres miss or magnify those, and no
/// one mean is right for every equation.
void check_thin_layers(const Case& spec);

}  // namespace hugoniot::analysis
