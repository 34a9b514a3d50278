#pragma once

#include "case/case.hpp"
#include "subgrid/cut_table.hpp"

namespace hugoniot {

/// Returns the faces of a side, on all levels, within which the boundary rule changes or its values
/// have a narrow peak. Each face is identified by the cell inside it.
CutList find_cut_faces(const Case& spec, int side);

bool has_cut_faces(const Case& spec);

}  // namespace hugoniot
