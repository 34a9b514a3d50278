#pragma once

#include "case/case.hpp"
#include "subgrid/cut_table.hpp"

namespace hugoniot {

/// Returns the cells of all levels within which an inline source jumps or has a stationary narrow
/// peak. Returns none if a term with the unknowns varies in space, since that term may be stiff.
CutList find_cut_sources(const Case& spec);

bool has_cut_sources(const Case& spec);

/// Returns an inline source's summands that vary in space, or none if any uses the unknowns.
std::vector<Expression> averaged_terms(const Case& spec);

}  // namespace hugoniot
