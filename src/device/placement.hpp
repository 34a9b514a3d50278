#pragma once

#include "case/case.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// Returns this rank's share of its node. Collective.
Placement placement_of(const Compute& compute);

/// Opens the case's device, or throws InputError if it is absent. Collective.
std::unique_ptr<Device> open_device_for(const Compute& compute);

}  // namespace hugoniot
