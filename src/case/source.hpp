#pragma once

#include <filesystem>

#include "base/text.hpp"

namespace hugoniot {

/// What a case is read from. Each part overrides those before it.
struct CaseSource {
  /// The case file; empty for none.
  std::filesystem::path file{};
  /// The entries to remove. Each is a section's name, optionally followed by one of its keys.
  std::vector<Names> removed{};
  /// TOML from a calling program, whose keys replace the file's.
  std::string keywords{};
  /// The settings, each of the form `section.key=value`.
  Names settings{};
};

}  // namespace hugoniot
