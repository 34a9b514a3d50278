#pragma once

#include <nanobind/nanobind.h>

namespace hugoniot {

/// Binds `LiveState`, which `hugoniot/_live.py` builds on.
void bind_live_state(nanobind::module_& module);

}  // namespace hugoniot
