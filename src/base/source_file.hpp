#pragma once

#include <string>

namespace hugoniot {

/// C++ that is compiled at run time.
struct SourceFile {
  /// The name by which other files include this one.
  std::string name;
  std::string text;
  /// The path to show in compiler messages, if this is a user's file.
  std::string origin;
};

/// Returns the file that an `#include` line names, or "" for any other line.
std::string included_by(const std::string& line);

}  // namespace hugoniot
