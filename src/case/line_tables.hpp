// Tabulates levees and cross-sections for the kernels; see `kernels/problem/water_tables.hpp`.
//
// A line lies on those faces whose two cells have their centres on its two sides. These faces join
// without a gap.
#pragma once

#include "case/case.hpp"

namespace hugoniot {

/// Returns a line, and its copies that touch the other end of a periodic axis.
std::vector<Polyline> with_periodic_images(const Domain& domain, const Polyline& line);

/// Returns the crest of each face of the finest level. Throws InputError.
std::vector<double> crest_table(const Domain& domain, const std::vector<Polyline>& levees);

std::vector<double> section_table(const Domain& domain, const std::vector<CrossSection>& sections);

}  // namespace hugoniot
