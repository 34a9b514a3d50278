#pragma once

#include "case/case.hpp"
#include "case/step_bounds.hpp"

namespace hugoniot::analysis {

/// Returns a search that samples how the source in a user's header varies in time. It is empty if
/// the source does not read the time. Collective; the case must outlive it.
SignalSearch search_of_source(const Case& spec);

}  // namespace hugoniot::analysis
