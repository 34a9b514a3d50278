// Which keys a case may have.
#pragma once

#include "case/document.hpp"

namespace hugoniot {

/// Returns the section names in the order in which a case is usually written.
Names section_names();

/// Refuses unknown sections, and unknown keys in the sections whose keys are fixed.
void check_fixed_keys(const Entry& root);

/// Refuses any other key, naming the nearest valid one or the section where it belongs.
void allow_keys(const Entry& table, const Names& keys);

/// Returns the index of the entry's text among the options, ignoring letter case.
int choose(const Entry& entry, const Names& options);

}  // namespace hugoniot
