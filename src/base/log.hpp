#pragma once

#include <string_view>

namespace hugoniot {

/// Writes a line to standard error.
void warn(std::string_view message);

}  // namespace hugoniot
