#pragma once

#include <string>

namespace hugoniot {

/// Parses "90s", "50m", "1h 30m", or Slurm's "2-00:00:00" into seconds. Throws InputError.
double parse_wall_time(const char* option, const std::string& text);

}  // namespace hugoniot
