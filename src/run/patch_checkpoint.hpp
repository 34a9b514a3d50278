// The tables that a checkpoint has for patches.
#pragma once

#include "io/checkpoint.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

CheckpointBody body_of(const Snapshot& snapshot);

/// The domain must have the header's layout. Collective.
std::unique_ptr<Forest> read_forest(const Checkpoint& checkpoint, const Domain& domain);
/// Fills the patches of a pool, on a mesh of that forest. Collective.
void read_patches(const Checkpoint& checkpoint, const Workspace& workspace, Pool pool);

}  // namespace hugoniot
