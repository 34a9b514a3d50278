// Jumps in the fields of a user's equation, which only its own Riemann solver can know how to
// cross.
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

struct MediumReport {
  /// A jump that the general solvers would get wrong, with the remedy; else empty.
  std::string fault;
  /// The speed at which two neighbouring cells drive each other, over that of their own waves. For
  /// sound it is the root of the ratio of their densities.
  double coupling = 1;
};

MediumReport examine_medium(const HostEquation& equation, const EquationTraits& traits);

}  // namespace hugoniot::analysis
