// The kernels, equations and examples, which the build copies into the library.
#pragma once

#include <span>
#include <string_view>

namespace hugoniot {

struct EmbeddedFile {
  /// From the root of the repository, such as "equations/euler.hpp".
  std::string_view path;
  std::string_view text;
};

/// Sorted by path.
std::span<const EmbeddedFile> embedded_files();

}  // namespace hugoniot
