#include "run/solver.hpp"

#include "base/stopwatch.hpp"
#include "device/kernel_cache.hpp"

namespace hugoniot {
namespace {

Binaries kernels_for(const Case& spec, const Device& device, double& seconds) {
  check_fit(spec, device);
  const ScopeTimer timer(seconds);
  return build_kernels(spec, device.compiler(), compile_cached);
}

}  // namespace

Solver::Solver(const Case& spec, double& compile_seconds)
    : device(open_device_for(spec)),
      binaries(kernels_for(spec, *device, compile_seconds)),
      workspace(spec, *device, binaries.problem),
      scheme(workspace, binaries.scheme),
      loop(workspace, scheme) {}

}  // namespace hugoniot
