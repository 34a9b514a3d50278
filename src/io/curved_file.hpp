// The field file of a mesh that is not uniform and Cartesian: a VTKHDF series of type
// UnstructuredGrid, whose cells have their true corners. Each rank writes its own patches.
#pragma once

#include <filesystem>

#include "io/series_end.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot::curved {

// These are the counterparts of the functions in `field_file.hpp`.
void append_fields(const std::filesystem::path& path, const Case& spec, const Snapshot& snapshot);
void rewind_fields(const std::filesystem::path& path, const Case& spec, SeriesEnd end);

}  // namespace hugoniot::curved
