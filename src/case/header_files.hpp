#pragma once

#include <filesystem>
#include <vector>

#include "base/source_file.hpp"

namespace hugoniot {

/// Reads a user's header and, in turn, the files that it includes in quotes. They get neutral
/// names, so that the cache sees all of their text and none of their paths.
std::vector<SourceFile> read_header_files(const std::filesystem::path& header);

}  // namespace hugoniot
