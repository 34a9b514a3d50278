// The few lines that specialise the kernels for a case.
#pragma once

#include "case/case.hpp"
#include "device/kernel_cache.hpp"
#include "mesh/tables.hpp"

namespace hugoniot {

Stencil stencil_of(const Case& spec);

/// Only `problem` holds the case's expressions, so editing those leaves the costlier programs in
/// the cache.
struct Binaries {
  /// The stages and their repair.
  std::string scheme;
  /// Initial values, boundaries, messages and the kernels that read the state.
  std::string problem;
  /// What passes between levels; empty without refinement.
  std::string levels;
};

/// For the host: the kernels of `kernels/bench/count.hpp`, under the names of the stages.
Program counting_program(const Case& spec);

/// Whether kernels keep to their context's extent, as streaming needs. They serve any residency.
enum class Clips : bool { no, yes };

/// Collective.
Binaries build_kernels(const Case& spec, const Compiler& compiler, Clips clips = Clips::no,
                       const Build& build = compile_cached);

}  // namespace hugoniot
