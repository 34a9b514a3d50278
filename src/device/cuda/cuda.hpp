// The back end for NVIDIA GPUs. The driver and NVRTC are opened at run time.
#pragma once

#include "device/device.hpp"

namespace hugoniot::cuda {

/// Returns a compiler for an architecture such as "sm_90".
std::unique_ptr<Compiler> make_compiler(const std::string& architecture);

/// Opens the rank's GPU, or throws DeviceUnavailable.
std::unique_ptr<Device> open_device(const Placement& placement);

}  // namespace hugoniot::cuda
