#pragma once

#include "case/case.hpp"

namespace hugoniot {

/// Returns a sentence for each table that gives NaN beyond its ends, to follow a message about a
/// value that is not finite.
std::string ranges_of_tables(const Case& spec);

}  // namespace hugoniot
