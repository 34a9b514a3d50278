// The kernels, equations and examples, which the build copies into the library.
#pragma once

#include <span>
#include <string_view>

namespace hugoniot {

struct EmbeddedFile {
  /// The path from the root of the repository, such as "equations/euler.hpp".
  std::string_view path;
  std::string_view text;
};

/// Returns the embedded files, sorted by path.
std::span<const EmbeddedFile> embedded_files();

}  // namespace hugoniot
