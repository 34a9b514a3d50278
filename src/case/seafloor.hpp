// When and where the sea floor moves.
#pragma once

#include "case/case.hpp"

namespace hugoniot {

/// Finds when the case's expressions move the bed, and has the mesh refine where it moves. The
/// lookups must be read. Throws InputError.
void complete_seafloor(Case& spec);

/// Returns the time whose shape the bed has when the run is at `time`. It is 0 only before any
/// move.
double time_of_bed(const Seafloor& seafloor, double time);

/// Returns the time by which a step from `time` must end.
double next_move(const Seafloor& seafloor, double time);

/// Returns whether the bed moves after every step at that time.
bool is_in_motion(const Seafloor& seafloor, double time);

}  // namespace hugoniot
