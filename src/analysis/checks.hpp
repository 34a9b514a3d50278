// Checks of a user's equation. Each returns a message with the fault and its remedy, or else "".
#pragma once

#include "analysis/given_states.hpp"

namespace hugoniot::analysis {

/// Checks the declared speeds and diffusivity, and the walls, against the Jacobians in some states.
std::string fault_in(const HostEquation& equation, const std::vector<State>& states);

/// Returns how many states `fault_in` can check in little time.
int states_to_check(const Case& spec);

/// Neighbouring cells along an axis.
struct CellRow {
  std::vector<State> states;
  std::vector<Position> centres;
  int axis = 0;
  /// The size of a cell in the coordinate, and as a length.
  double spacing = 0;
  double length = 0;
};

/// Checks that a source declared as mild is stable with this step, in the first cell of some rows.
std::string fault_of_mild_source(const HostEquation& equation, const std::vector<CellRow>& rows,
                                 double time, double step);

/// Checks that a source declared as gravity is nothing else.
std::string fault_of_gravity(const HostEquation& equation, const std::vector<PlacedState>& places);

}  // namespace hugoniot::analysis
