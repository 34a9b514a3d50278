#pragma once

#include "case/case.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// This rank's share of its node. Collective.
Placement placement_of(const Compute& compute);

/// Collective; throws InputError if the device is absent.
std::unique_ptr<Device> open_device_for(const Compute& compute);

}  // namespace hugoniot
