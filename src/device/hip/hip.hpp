// The back end for AMD GPUs. The runtime and hipRTC are opened at run time.
#pragma once

#include "device/device.hpp"

namespace hugoniot::hip {

/// Returns a compiler for an architecture such as "gfx90a".
std::unique_ptr<Compiler> make_compiler(const std::string& architecture);

/// Opens the rank's GPU, or throws DeviceUnavailable.
std::unique_ptr<Device> open_device(const Placement& placement);

}  // namespace hugoniot::hip
