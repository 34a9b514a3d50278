// What lies beyond an open side of shallow water, as far as the initial state tells.
#pragma once

#include "analysis/side_survey.hpp"
#include "data/lattice.hpp"

namespace hugoniot::analysis {

/// The table of `water::Column`s. Each wet stretch of the side is judged by itself.
Lattice find_outside(SideSurvey& survey, const Water& water);

/// Whether neither the bed nor the initial water changes towards the side.
bool is_uniform_towards(SideSurvey& survey);

/// Whether each wet stretch has one level and one velocity.
bool is_calm_along(SideSurvey& survey);

}  // namespace hugoniot::analysis
