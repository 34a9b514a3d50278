// Queries about the boundary rules of the domain's sides.
#pragma once

#include "case/bounds.hpp"
#include "kernels/padding/arguments.hpp"

namespace hugoniot {

/// Returns the region where a side's rules are evaluated for the first ghost cells of a level.
Region side_region(const Domain& domain, int side, int level);

/// Returns, for each rule, the condition that it is the first to hold.
std::vector<Expression> where_rules_apply(const std::vector<BoundaryRule>& rules);

/// Returns whether a rule of any side depends on the time.
bool boundary_varies(const Case& spec);

/// Returns the kind of each side's first rule. An equation of second order has no others.
SideKinds side_kinds(const Case& spec);

/// Returns the sides whose flow of water is summed, and that are not wholly walls or periodic.
std::vector<int> open_water_sides(const Case& spec);

/// Throws InputError for a rule whose `where` holds nowhere on its sides.
void check_rules_hold_somewhere(const Case& spec);

/// Returns whether the rule mirrors the interior: `wall`, or such a kind of the equation's own.
bool is_wall(const Case& spec, const BoundaryRule& rule);

/// Returns a bit for each side that is a curved wall throughout, so that nothing crosses it. Under
/// gravity there are none, since its balance includes the centrifugal force.
unsigned curved_walls(const Case& spec);

/// Returns whether some side gives values from outside, and is not only a wall or an outflow.
bool is_fed_from_outside(const Case& spec);

}  // namespace hugoniot
