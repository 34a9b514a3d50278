#include "base/source_file.hpp"

namespace hugoniot {

std::string included_by(const std::string& line) {
  const std::size_t open = line.find_first_of("\"<");
  const std::size_t close = line.find_first_of("\">", open + 1);
  if (open == std::string::npos || close == std::string::npos) return "";
  std::string directive = line.substr(0, open);
  std::erase_if(directive, [](char c) { return c == ' ' || c == '\t'; });
  return directive == "#include" ? line.substr(open + 1, close - open - 1) : "";
}

}  // namespace hugoniot
