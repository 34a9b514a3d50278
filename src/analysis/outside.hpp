// What lies beyond an open side of shallow water, as far as the initial state tells.
#pragma once

#include "analysis/side_survey.hpp"
#include "data/lattice.hpp"

namespace hugoniot::analysis {

/// Returns the table of `water::Column`s. Each wet stretch of the side is classified separately.
Lattice find_outside(SideSurvey& survey, const Water& water);

/// Returns whether neither the bed nor the initial water changes towards the side.
bool is_uniform_towards(SideSurvey& survey);

/// Returns whether each wet stretch has one level and one velocity, and is held by its banks.
bool is_calm_along(SideSurvey& survey);

}  // namespace hugoniot::analysis
