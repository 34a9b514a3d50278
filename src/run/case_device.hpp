// The device that a case runs on, and its kernels for that device.
#pragma once

#include "case/case.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// Compiles whatever a run of the case may need. Collective.
void fill_cache(const Case& spec, const Compiler& compiler);

/// Like `open_device_for`, but "auto" also takes a GPU without a compiler if the cache has all the
/// case's kernels. Collective.
std::unique_ptr<Device> device_of_case(const Case& spec);

}  // namespace hugoniot
