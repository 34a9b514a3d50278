#include "device/registry.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "device/cuda/cuda.hpp"
#include "device/host/host.hpp"

namespace hugoniot {
namespace {

std::unique_ptr<Device> open_best(const Placement& placement) {
  try {
    std::unique_ptr<Device> gpu = cuda::open_device(placement);
    if (gpu->compiler().version()) return gpu;
    warn(fmt::format("running on the host, since NVRTC is not installed to compile for the {}",
                     gpu->description()));
  } catch (const DeviceUnavailable&) {  // NOLINT(bugprone-empty-catch): most machines have no GPU
  }
  return host::open_device(placement);
}

std::string describe(const std::string& back_end) {
  try {
    const std::unique_ptr<Device> device = open_device(back_end, {});
    const std::string version =
        device->compiler().version().value_or("none; only cached kernels run");
    return fmt::format("{}: {}\n  memory available: {}\n  compiler: {}\n", back_end,
                       device->description(), format_bytes(device->available_memory()),
                       version.substr(0, version.find('\n')));
  } catch (const DeviceUnavailable& reason) {
    return fmt::format("{}: unavailable: {}\n", back_end, reason.what());
  }
}

}  // namespace

std::unique_ptr<Device> open_device(const std::string& back_end, const Placement& placement) {
  if (back_end == "auto") return open_best(placement);
  return back_end == "cuda" ? cuda::open_device(placement) : host::open_device(placement);
}

std::unique_ptr<Compiler> make_compiler(const std::string& target) {
  if (target == "host") return host::make_compiler(host::Tuning::this_cpu);
  if (!target.starts_with("sm_") || !is_identifier(target)) {
    fail<InputError>("unknown target {}; give 'host', or a GPU architecture such as 'sm_90'",
                     quote(target));
  }
  try {
    return cuda::make_compiler(target);
  } catch (const DeviceUnavailable& reason) {
    fail<InputError>("cannot compile for {}: {}", target, reason.what());
  }
}

std::string describe_devices() { return describe("host") + describe("cuda"); }

}  // namespace hugoniot
