// A time series in one VTKHDF file of type OverlappingAMR, with a box for each patch. The file is
// closed, and complete, between two times. Other meshes than uniform Cartesian ones are passed on
// to `curved_file.hpp`.
#pragma once

#include <filesystem>

#include "io/series_end.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

/// Appends a frame, and creates the file if needed. Each rank writes its own patches. Collective.
void append_fields(const std::filesystem::path& path, const Case& spec, const Snapshot& snapshot);

/// Drops the times after `end`, and whatever a killed run has left unfinished. Throws Error if the
/// case cannot continue the series.
void rewind_fields(const std::filesystem::path& path, const Case& spec, SeriesEnd end);

}  // namespace hugoniot
