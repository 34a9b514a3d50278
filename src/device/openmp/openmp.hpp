// The back end for OpenMP target offload, through the compiler in $HUGONIOT_OPENMP_CXX.
#pragma once

#include "device/device.hpp"

namespace hugoniot::openmp {

/// For the targets that its options name.
std::unique_ptr<Compiler> make_compiler();

/// Throws DeviceUnavailable.
std::unique_ptr<Device> open_device(const Placement& placement);

}  // namespace hugoniot::openmp
