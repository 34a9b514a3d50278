#pragma once

#include "io/run_folder.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

/// Writes a PNG for each variable: a line plot in 1D, and the middle z-slice in 3D. Collective.
void write_images(const RunFolder& folder, const Output& output, const Snapshot& snapshot,
                  int frame);

}  // namespace hugoniot
