#pragma once

#include "case/case.hpp"
#include "case/source.hpp"

namespace hugoniot {

/// Reads a case, checks its equation in the states that the case gives, and finds the traits that
/// its schemes must respect. Collective; throws InputError.
Case analysed_case(const CaseSource& source);

}  // namespace hugoniot
