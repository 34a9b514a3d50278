#pragma once

#include "base/imports.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// The base of a table of functions from a GPU vendor's library.
using Imports = LibraryImports<DeviceUnavailable>;

}  // namespace hugoniot
