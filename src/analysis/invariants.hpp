// The invariants of an equation that a scheme must preserve: bounds, sums and levels at rest.
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

/// Sets the bounds of tracers, or of the unknown of a scalar conservation law, to the range of the
/// values that the case gives, with a margin.
void find_bounds(const Case& spec, EquationTraits& traits);

/// Widens the bounds of a primitive, if these values lie outside them.
void widen_bounds(Ranges& ranges, int k, double least, double most);

/// Returns the groups of tracers whose sum may be constant.
std::vector<Bits> find_fractions(const Case& spec);

/// Finds the fields that act on a state at rest exactly as a multiple of one unknown does, as the
/// bed does with the depth in shallow water.
std::vector<EquationTraits::LevelShare> find_level_shares(const HostEquation& equation,
                                                          const std::vector<State>& states);

/// Returns the value of `Ranges::front_scale`.
double find_front_scale(const Case& spec);

}  // namespace hugoniot::analysis
