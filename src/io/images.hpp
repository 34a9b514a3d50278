#pragma once

#include "io/run_folder.hpp"
#include "schemes/snapshot.hpp"

namespace hugoniot {

/// A PNG for each variable: a line plot in 1D, and the middle slice along z in 3D.
void write_images(const RunFolder& folder, const std::vector<NamedVariable>& variables,
                  const Snapshot& snapshot, int frame);

}  // namespace hugoniot
