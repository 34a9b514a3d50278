// The few lines that specialise the kernels for a case.
#pragma once

#include "case/case.hpp"
#include "device/compiler.hpp"

namespace hugoniot {

/// How many layers of cells beyond a patch the scheme reads.
int ghost_width(const Scheme& scheme);

/// The stages and their repair. It holds none of the case's expressions, so that editing those
/// leaves the costlier of the two programs in the cache.
Program scheme_program(const Case& spec, Traversal traversal);

/// Initial values, boundaries and the kernels that read the state.
Program problem_program(const Case& spec);

}  // namespace hugoniot
