#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Gives `refinement.tolerance` the variable's value at rest, unless the case does. That is its
/// median in the initial state. Throws InputError if [initial] does not give the variable.
void find_value_at_rest(Case& spec);

}  // namespace hugoniot::analysis
