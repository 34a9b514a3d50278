#pragma once

#include "io/hazard_patches.hpp"
#include "io/run_folder.hpp"
#include "io/summary.hpp"

namespace hugoniot {

/// Warns before a run if its maps cannot be written as GeoTIFF too.
void note_hazard_formats();

/// Writes the map of the whole domain, and one of each part that has been too fine for it. Only
/// the root calls it.
HazardReport write_hazard_maps(const RunFolder& folder, const Case& spec, HazardPatches patches);

}  // namespace hugoniot
