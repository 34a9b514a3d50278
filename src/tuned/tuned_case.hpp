#pragma once

#include "case/case.hpp"
#include "device/device.hpp"

namespace hugoniot::tune {

/// Returns a name for the kind of device, which does not depend on the ranks or threads.
std::string kind_of(const Device& device);

/// Returns whether the case has been tuned on any device. Collective.
bool was_tuned(const Case& spec);

/// Returns the case with those tuned settings that it leaves open and that change no result, or
/// nothing if none were stored for this set-up. Logs what it adopts, and advises the rest.
/// Collective.
std::optional<Case> tuned_case(const Case& spec);

}  // namespace hugoniot::tune
