#pragma once

#include "case/case.hpp"
#include "case/step_bounds.hpp"

namespace hugoniot::analysis {

/// Finds, by sampling, how the source in a user's header varies in time. Empty if it does not read
/// the time. Collective; the case must outlive it.
SignalSearch search_of_source(const Case& spec);

}  // namespace hugoniot::analysis
