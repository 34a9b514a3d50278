#pragma once

#include "case/case.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// Collective.
Placement place_rank(int threads);

/// This rank's share of its node. Collective; throws InputError if the device is absent.
std::unique_ptr<Device> open_device_for(const Case& spec);

}  // namespace hugoniot
