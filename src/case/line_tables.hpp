// Tabulates levees and cross-sections for the kernels; see `kernels/problem/water_tables.hpp`.
//
// A line lies on those faces whose two cells have their centres on its two sides. These faces join
// without a gap.
#pragma once

#include "case/case.hpp"

namespace hugoniot {

/// Returns the crest of each face of the finest level. Throws InputError.
std::vector<double> crest_table(const Domain& domain, const std::vector<Polyline>& levees);

std::vector<double> section_table(const Domain& domain, const std::vector<CrossSection>& sections);

}  // namespace hugoniot
