#pragma once

#include "case/case.hpp"

namespace hugoniot {

/// Reports each key that differs from its default but has no effect with this scheme or residency.
void note_idle_keys(const Case& spec, std::string_view residency);

}  // namespace hugoniot
