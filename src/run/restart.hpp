// What a restart may change, and how it takes a run's files back to its checkpoint.
#pragma once

#include "run/engine.hpp"

namespace hugoniot {

/// Opens a checkpoint by its path or as "latest". Throws InputError, with both values, if a setting
/// is incompatible, and warns of every other change that affects the solution. Collective.
Checkpoint open_checkpoint(const Case& spec, const std::filesystem::path& wanted,
                           const std::filesystem::path& folder);

/// Throws InputError if the case's probes differ from the checkpoint's, or if a derived variable or
/// a column of the history has another expression.
void check_same_series(const Case& spec, const Checkpoint& checkpoint);

/// Removes the frames and results that came after the checkpoint. Collective.
void rewind_folder(const RunFolder& folder, const Engine& engine, const Checkpoint& checkpoint);

}  // namespace hugoniot
