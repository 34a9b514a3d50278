#pragma once

#include "schemes/workspace.hpp"

namespace hugoniot {

/// Fills a pool's patches from [initial]. Throws InputError if an addition's shape hits no cell.
void fill_initial_state(const Workspace& workspace, void* pool);

}  // namespace hugoniot
