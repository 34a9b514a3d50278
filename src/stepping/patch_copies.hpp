// Copies between some of a rank's patches and host memory, where they are unpacked.
#pragma once

#include "stepping/workspace.hpp"

namespace hugoniot {

void load_patches(const Workspace& workspace, Pool pool, Index first, Index count, void* to);
void store_patches(const Workspace& workspace, Pool pool, Index first, Index count,
                   const void* from);

}  // namespace hugoniot
