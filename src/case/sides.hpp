// What follows from the rules of the domain's sides.
#pragma once

#include "case/bounds.hpp"

namespace hugoniot {

/// Where the rules of a side are read for the first ghost cells of a level.
Region side_region(const Domain& domain, int side, int level);

/// For each rule, the condition that it is the first to hold.
std::vector<Expression> where_rules_apply(const std::vector<BoundaryRule>& rules);

/// Whether a rule of any side depends on the time.
bool boundary_varies(const Case& spec);

/// Those whose volume is counted, and that are not wholly walls or periodic.
std::vector<int> sides_that_pass_water(const Case& spec);

/// Throws InputError for a rule whose `where` names places that are on none of its sides.
void check_rules_hold_somewhere(const Case& spec);

}  // namespace hugoniot
