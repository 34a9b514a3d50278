// ISO 8601.
#pragma once

#include <optional>
#include <string_view>

namespace hugoniot {

/// Of 2024-03-01, which a time of day may follow after a blank or a T: the seconds since 1970.
std::optional<double> parse_date(std::string_view text);

/// Of 14:30 or 14:30:05.5, which Z or an offset such as +01:00 may follow: the seconds since
/// midnight in UTC.
std::optional<double> parse_time_of_day(std::string_view text);

}  // namespace hugoniot
