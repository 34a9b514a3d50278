// The back end for SYCL 2020, through the compiler in $HUGONIOT_SYCL_CXX.
#pragma once

#include "device/device.hpp"

namespace hugoniot::sycl_back_end {

/// Opens the rank's device, or throws DeviceUnavailable.
std::unique_ptr<Device> open_device(const Placement& placement);

}  // namespace hugoniot::sycl_back_end
