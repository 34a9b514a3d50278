#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// Decides on which level the fields of an adaptive mesh are sampled, place by place, and returns
/// the tree that `kernels/amr/sampling.hpp` describes. It is empty if the finest level is cheap
/// enough everywhere. Throws InputError if the fields need too many samples.
std::vector<int> sampling_tree(const Case& spec);

}  // namespace hugoniot::analysis
