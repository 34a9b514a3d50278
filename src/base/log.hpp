#pragma once

#include <string>
#include <string_view>

namespace hugoniot {

/// Writes a warning to standard error, on the root rank only.
void warn(std::string_view message);

/// Reports a choice that the user should know of, on the root rank only.
void inform(std::string_view message);

/// Writes a warning on any rank, for a condition that the root may not see.
void warn_from_this_rank(std::string_view message);

/// Receives the lines in place of standard error. Any thread may call the sink.
using LogSink = void (*)(const std::string& line);
void divert_log(LogSink sink);

}  // namespace hugoniot
