#include "device/registry.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "device/cuda/cuda.hpp"
#include "device/hip/hip.hpp"
#include "device/host/host.hpp"
#include "device/openmp/openmp.hpp"
#include "device/sycl/sycl.hpp"

namespace hugoniot {
namespace {

struct BackEnd {
  std::string_view name;
  /// A shell pattern for the targets that the back end can compile for without a device.
  const char* targets;
  /// Both functions are null if the back end was left out of the build.
  std::unique_ptr<Device> (*open)(const Placement&) = nullptr;
  std::unique_ptr<Compiler> (*make_compiler)(const std::string& target) = nullptr;
};

const std::array back_ends{
    BackEnd{"host", "host", host::open_device,
            [](const std::string&) { return host::make_compiler(host::Tuning::this_cpu); }},
#ifdef HUGONIOT_WITH_CUDA
    BackEnd{"cuda", "sm_*", cuda::open_device, cuda::make_compiler},
#else
    BackEnd{"cuda", "sm_*"},
#endif
#ifdef HUGONIOT_WITH_HIP
    BackEnd{"hip", "gfx*", hip::open_device, hip::make_compiler},
#else
    BackEnd{"hip", "gfx*"},
#endif
    BackEnd{"openmp", "openmp", openmp::open_device,
            [](const std::string&) { return openmp::make_compiler(); }},
    BackEnd{"sycl", "", sycl_back_end::open_device}};

void require_built(const BackEnd& back_end) {
  if (back_end.open != nullptr) return;
  fail<DeviceUnavailable>("Hugoniot was built without the headers of {}", back_end.name);
}

/// Opens a CUDA device for which a compiler exists, or throws DeviceUnavailable.
std::unique_ptr<Device> gpu_with_compiler(const Placement& placement) {
  std::unique_ptr<Device> gpu = open_device("cuda", placement);
  if (gpu->compiler().version()) return gpu;
  fail<DeviceUnavailable>("nothing here compiles for the {} ({}), and the cache lacks the kernels",
                          gpu->description(), gpu->compiler().absence());
}

std::unique_ptr<Device> open_best(const Placement& placement) {
  try {
    return announced(gpu_with_compiler(placement));
  } catch (const DeviceUnavailable& reason) {
    if (placement.type == "gpu" || placement.number > 0) {
      fail<DeviceUnavailable>("the device's {} rules the host out, and for cuda, {}",
                              placement.type == "gpu" ? "type" : "number", reason.what());
    }
    return announced(host::open_device(placement),
                     fmt::format("; not cuda, since {}", reason.what()));
  }
}

std::string describe(const Device& device, int number) {
  const std::string version = device.compiler().version().value_or(
      "none, so only cached kernels run; " + device.compiler().absence());
  const double memory = device.available_memory();
  return fmt::format("{}{}: {}\n  memory available: {}\n  compiler: {}\n", device.back_end(),
                     number > 0 ? fmt::format(", number {}", number) : "", device.description(),
                     std::isfinite(memory) ? format_bytes(memory) : "unknown",
                     version.substr(0, version.find('\n')));
}

}  // namespace

std::unique_ptr<Device> announced(std::unique_ptr<Device> device, std::string_view remark) {
  static std::string last;
  const std::string text =
      fmt::format("running on {} ({}){}", device->back_end(), device->description(), remark);
  if (std::exchange(last, text) != text) inform(text);
  return device;
}

std::unique_ptr<Device> open_device(const std::string& back_end, const Placement& placement) {
  if (back_end == "auto") return open_best(placement);
  const auto* found = std::ranges::find(back_ends, back_end, &BackEnd::name);
  if (found == back_ends.end()) fail<InputError>("there is no back end {}", quote(back_end));
  require_built(*found);
  return found->open(placement);
}

std::unique_ptr<Compiler> make_compiler(const std::string& target) {
  for (const BackEnd& each : back_ends) {
    if (!is_identifier(target) || fnmatch(each.targets, target.c_str(), 0) != 0) continue;
    try {
      require_built(each);
      return each.make_compiler(target);
    } catch (const DeviceUnavailable& reason) {
      fail<InputError>("cannot compile for {}: {}", target, reason.what());
    }
  }
  if (target == "sycl") {
    fail<InputError>(
        "sycl compiles only for a device at hand; leave --target out, and set compute.device");
  }
  fail<InputError>(
      "unknown target {}; give 'host', 'openmp', or a GPU architecture such as 'sm_90' or 'gfx90a'",
      quote(target));
}

std::string describe_devices() {
  std::string text;
  for (const BackEnd& back_end : back_ends) {
    int number = 0;
    try {
      for (;; ++number) {
        text += describe(*open_device(std::string(back_end.name), {.number = number}), number);
      }
    } catch (const DeviceUnavailable& reason) {
      // Past the last device, this only ends the list.
      if (number == 0) text += fmt::format("{}: unavailable: {}\n", back_end.name, reason.what());
    }
  }
  return text;
}

}  // namespace hugoniot
