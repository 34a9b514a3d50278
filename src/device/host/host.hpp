// The back end for CPUs: the system's C++ compiler, and OpenMP threads.
#pragma once

#include "device/device.hpp"

namespace hugoniot::host {

enum class Tuning : unsigned char {
  this_cpu,
  /// Unoptimised, and for any CPU of this architecture.
  none
};

/// $HUGONIOT_CXX, else c++.
std::unique_ptr<Compiler> make_compiler(Tuning tuning);

int threads_for(const Placement& placement);

std::unique_ptr<Device> open_device(const Placement& placement);

/// What the kernel says of the first processor under a label such as "model name".
std::string cpu_property(std::string_view label);

}  // namespace hugoniot::host
