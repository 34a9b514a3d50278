// What a run needs of the machine, found before anything is allocated.
#pragma once

#include "case/case.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// Throws InputError if the device is absent.
std::unique_ptr<Device> open_device_for(const Case& spec);

/// The most that a run allocates on its device.
double device_bytes(const Case& spec);

/// Throws InputError, with the bytes needed and available, if the case does not fit.
void check_fit(const Case& spec, const Device& device);

struct Binaries {
  std::string scheme;
  std::string problem;
};

/// Gets both programs of a case, at the same time.
Binaries build_kernels(const Case& spec, const Compiler& compiler,
                       const std::function<std::string(const Compiler&, const Program&)>& build);

}  // namespace hugoniot
