#pragma once

#include "case/case.hpp"

namespace hugoniot {

/// The case's expressions as the class `Problem` that kernels/problem.hpp describes.
std::string problem_source(const Case& spec);
/// Likewise the class `Fields`.
std::string fields_source(const Case& spec);

}  // namespace hugoniot
