// The tables that a checkpoint has for patches.
#pragma once

#include "io/checkpoint.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

CheckpointBody body_of(const Snapshot& snapshot);

/// Reads the checkpoint's forest. The domain must match the header's layout. Collective.
std::unique_ptr<Forest> read_forest(const Checkpoint& checkpoint, const Domain& domain);
/// Reads the patches into a pool. The mesh must be that of the checkpoint's forest. Collective.
void read_patches(const Checkpoint& checkpoint, const Workspace& workspace, Pool pool);

}  // namespace hugoniot
