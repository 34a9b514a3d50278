#pragma once

#include <hugoniot/simulation.hpp>

#include "case/case.hpp"

namespace hugoniot {

/// Takes a case from its initial state or a checkpoint to its end, and writes its output on the
/// way. Collective.
Result run_case(const Case& spec, const RunOptions& options);

}  // namespace hugoniot
