// The names of the types in `kernels/fv`, which the other methods also use at their faces.
#pragma once

#include "programs/program_text.hpp"

namespace hugoniot {

/// Returns the Riemann solver's type. `predicts` selects the one for the half step of order 2.
std::string solver_type(const Case& spec, bool predicts = false);
std::string stage_type(const Case& spec, int order, std::string_view role);

/// Adds the kernel that gives a cut face of the boundary its mean flux, with cells of that order.
void add_cut_faces_of_cells(KernelList& list, const Case& spec, std::string_view name, int order);

}  // namespace hugoniot
