// Examines jumps in the fields of a user's equation that has no Riemann solver of its own.
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

struct MediumReport {
  /// A message about a jump that the general solvers would get wrong, with the remedy; else empty.
  std::string fault;
  /// The speed at which two neighbouring cells drive each other, relative to their own wave speed.
  /// For sound it is the square root of the ratio of their densities.
  double coupling = 1;
};

MediumReport examine_medium(const HostEquation& equation, const EquationTraits& traits);

}  // namespace hugoniot::analysis
