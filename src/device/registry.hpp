// The one place that knows which back ends there are.
#pragma once

#include <memory>
#include <string>

#include "device/device.hpp"

namespace hugoniot {

/// Opens a device, or throws DeviceUnavailable. "auto" takes an NVIDIA GPU if one can be used, or
/// else the host.
std::unique_ptr<Device> open_device(const std::string& back_end, const Placement& placement);

/// Returns the compiler for "host", "openmp", or a GPU such as "sm_90". Throws InputError.
std::unique_ptr<Compiler> make_compiler(const std::string& target);

/// Returns a few lines for each back end: its devices and compiler, or why it is unavailable.
std::string describe_devices();

/// Tells the user which device "auto" has chosen, unless that repeats the last notice.
std::unique_ptr<Device> announced(std::unique_ptr<Device> device, std::string_view remark = "");

}  // namespace hugoniot
