#include "device/sycl/sycl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "device/library/plugin_device.hpp"

namespace hugoniot::sycl_back_end {
namespace {

/// Returns the device's limits as macros. They are capped at the most that any kernel uses, so most
/// devices share their binaries.
Names limits_of(const Plugin::Properties& device) {
  return {fmt::format("-DHUGONIOT_MOST_THREADS={}", std::min(device.most_threads, 256)),
          fmt::format("-DHUGONIOT_LOCAL_BYTES={}", std::min(device.local_bytes, 160 * 1024)),
          fmt::format("-DHUGONIOT_ON_CPU={}", device.type == "cpu")};
}

}  // namespace

std::unique_ptr<Device> open_device(const Placement& placement) {
  constexpr const char* variable = "HUGONIOT_SYCL_CXX";
  const Names command = CommandCompiler::command_in(variable, "icpx");
  const PluginBackEnd back_end{
      "sycl",
      {.variable = variable,
       .command = command,
       .dialect = "sycl",
       .traversal = Traversal::work_groups,
       .target = "sycl " + join(command, " "),
       .flags = {"-O3"},
       // Intel's compiler would otherwise use fast math and 32-bit indices, and JIT-compile all
       // kernels when the first is used.
       .family_flags = {{"DPC++",
                         {"-fsycl", "-ffp-model=precise", "-fno-sycl-id-queries-fit-in-int",
                          "-fsycl-device-code-split=per_kernel"}}},
       .has_runtime = true},
      "its runtime finds no device with 64-bit arithmetic and atomics, or cannot load a driver",
      limits_of};
  // Intel's CPU runtime would vectorise across threads with masked gathers, which halves the speed.
  // The user's own setting takes precedence.
  setenv("CL_CONFIG_USE_VECTORIZER", "False", 0);
  return back_end.open(placement);
}

}  // namespace hugoniot::sycl_back_end
