#pragma once

#include "device/profile.hpp"
#include "io/run_folder.hpp"

namespace hugoniot {

/// Writes the totals of all ranks, and their trace in the JSON format of Chrome and Perfetto.
/// Returns the totals as a table, on the root. Collective.
std::string write_profile(const RunFolder& folder, const Profile& profile);

}  // namespace hugoniot
