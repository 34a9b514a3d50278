#pragma once

#include <string>

namespace hugoniot {

/// C++ that is compiled at run time.
struct SourceFile {
  /// What other files include it as.
  std::string name;
  std::string text;
  /// What the compiler's messages should call it, if it is a user's file.
  std::string origin;
};

/// The file that an `#include` line names; empty for any other line.
std::string included_by(const std::string& line);

}  // namespace hugoniot
