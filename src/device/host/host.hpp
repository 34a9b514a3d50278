// The back end for CPUs: the system's C++ compiler, and OpenMP threads.
#pragma once

#include "device/device.hpp"

namespace hugoniot::host {

enum class Tuning : unsigned char {
  this_cpu,
  /// Unoptimised, and for any CPU of this architecture.
  none
};

/// Returns the compiler that $HUGONIOT_CXX names, or else c++.
std::unique_ptr<Compiler> make_compiler(Tuning tuning);

int threads_for(const Placement& placement);

std::unique_ptr<Device> open_device(const Placement& placement);

/// Returns the first processor's entry in /proc/cpuinfo under a label such as "model name".
std::string cpu_property(std::string_view label);

}  // namespace hugoniot::host
