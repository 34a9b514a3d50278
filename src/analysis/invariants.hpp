// What an equation keeps, of which a scheme must then know: bounds, sums and levels.
#pragma once

#include "analysis/host_equation.hpp"

namespace hugoniot::analysis {

/// Of tracers, and of the unknown of a scalar conservation law: the range of the values that the
/// case gives, with a margin.
void find_bounds(const Case& spec, EquationTraits& traits);

/// Widens the bounds of a primitive, if these values lie outside them.
void widen_bounds(Ranges& ranges, int k, double least, double most);

/// The groups of tracers whose sum may be constant.
std::vector<Bits> find_fractions(const Case& spec);

/// For each field that acts on a state at rest exactly as a multiple of one unknown does.
std::vector<EquationTraits::LevelShare> find_level_shares(const HostEquation& equation,
                                                          const std::vector<State>& states);

/// See `Ranges::front_scale`.
double find_front_scale(const Case& spec);

}  // namespace hugoniot::analysis
