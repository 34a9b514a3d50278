#pragma once

#include "programs/program_text.hpp"

namespace hugoniot {

/// Returns the program for initial values, boundaries, point sources and refinement. It holds the
/// case's expressions as the class `Problem`, which kernels/problem/problem.hpp describes.
Program problem_program(const Case& spec, Clips clips, const KernelList& of_method);

// These return the source text of the classes `Results`, `Fields` and, for a solid, `Wall`.
std::string results_source(const Case& spec);
std::string fields_source(const Case& spec);
std::string wall_source(const Case& spec);

}  // namespace hugoniot
