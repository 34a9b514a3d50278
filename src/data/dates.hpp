// Parsers for ISO 8601 dates and times.
#pragma once

#include <optional>
#include <string_view>

namespace hugoniot {

/// Parses a date such as 2024-03-01 into seconds since 1970. A time of day may follow after a blank
/// or a T.
std::optional<double> parse_date(std::string_view text);

/// Parses 14:30 or 14:30:05.5 into seconds since midnight UTC. Z or an offset such as +01:00 may
/// follow.
std::optional<double> parse_time_of_day(std::string_view text);

}  // namespace hugoniot
