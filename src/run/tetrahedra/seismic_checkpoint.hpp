// The tables that a checkpoint has for tetrahedra.
#pragma once

#include "io/checkpoint.hpp"
#include "run/tetrahedra/seismic_frames.hpp"

namespace hugoniot {

CheckpointBody body_of(const seismic::Workspace& workspace, const seismic::Faults* faults,
                       const SeismicFrames& frames);

/// Reads the state from a checkpoint. Throws InputError if the mesh, its faults or the points of
/// the running maxima differ from the checkpoint's. Collective.
void read_seismic_state(const Checkpoint& checkpoint, const seismic::Workspace& workspace,
                        const seismic::Faults* faults, SeismicFrames& frames);

}  // namespace hugoniot
