// The back end for OpenMP target offload, through the compiler in $HUGONIOT_OPENMP_CXX.
#pragma once

#include "device/device.hpp"

namespace hugoniot::openmp {

/// Returns a compiler for the offload targets that the variable's options name.
std::unique_ptr<Compiler> make_compiler();

/// Opens the rank's device, or throws DeviceUnavailable.
std::unique_ptr<Device> open_device(const Placement& placement);

}  // namespace hugoniot::openmp
