#pragma once

#include <filesystem>

#include "data/raw_mesh.hpp"

namespace hugoniot {

/// Reads a Gmsh mesh in format 2.2 or 4.1, as text or binary. A physical group without a name goes
/// by its number. Every rank reads the file, and keeps its share. Collective, through
/// `mpi::together`; throws InputError.
RawMesh read_gmsh(const std::filesystem::path& file);

}  // namespace hugoniot
