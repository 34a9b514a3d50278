// Generates and compiles the short programs that specialise the kernels for a case.
#pragma once

#include "case/case.hpp"
#include "device/kernel_cache.hpp"
#include "mesh/forest/tables.hpp"
#include "programs/program_text.hpp"

namespace hugoniot {

Stencil stencil_of(const Case& spec);

/// A compiled program. Few of a case's programs hold its expressions, so editing those leaves the
/// others in the cache.
struct Binary {
  Names kernels;
  std::string bytes;
};

using Binaries = std::vector<Binary>;

/// Compiles the case's programs, or takes them from the cache. Collective.
Binaries build_kernels(const Case& spec, const Compiler& compiler, Clips clips = Clips::no,
                       const Build& build = compile_cached);

}  // namespace hugoniot
