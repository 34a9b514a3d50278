#pragma once

#include <string_view>

namespace hugoniot {

/// Writes a line to standard error; of several ranks, only the root does.
void warn(std::string_view message);

}  // namespace hugoniot
