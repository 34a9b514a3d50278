#pragma once

#include "case/case.hpp"
#include "subgrid/cut_table.hpp"

namespace hugoniot {

/// The cells of all levels within which an inline source jumps or has a narrow peak that stands
/// still. There are none if a term with the unknowns varies in space, since that may be stiff.
CutList find_cut_sources(const Case& spec);

bool has_cut_sources(const Case& spec);

/// The summands of an inline source that vary in space. None if one of them also has the unknowns.
std::vector<Expression> averaged_terms(const Case& spec);

}  // namespace hugoniot
