#pragma once

#include <vector>

namespace hugoniot {

/// Returns X with A X = B, for a small regular matrix A of that size. All are column-major.
std::vector<double> solve_linear(int size, std::vector<double> a, std::vector<double> b);

}  // namespace hugoniot
