#include "device/openmp/openmp.hpp"

#include <fmt/format.h>

#include "device/library/plugin_device.hpp"
#include "device/openmp/target.hpp"

namespace hugoniot::openmp {
namespace {

PluginBackEnd back_end() {
  constexpr const char* variable = "HUGONIOT_OPENMP_CXX";
  const Names command = CommandCompiler::command_in(variable, "c++");
  // A distribution's hardening options do not work on a device. A lane of a warp has only the stack
  // that is reserved for it, so a kernel that needs more must fail to compile. Verifying the PTX is
  // left to the driver, since a recent CUDA toolkit would refuse GCC's default target.
  const Names of_gcc{
      "-foffload-options=nvptx-none=-Wa,--no-verify",
      "-foffload-options=-lm -latomic -ffp-contract=off", "-fcf-protection=none",
      "-fno-stack-protector",
      fmt::format(
          "-foffload-options=nvptx-none=-msoft-stack-reserve-local={} -Werror=frame-larger-than={}",
          Target::lane_stack_bytes, Target::lane_stack_bytes - 512)};
  // In LLVM 19, the openmp-opt pass reads freed memory and sometimes miscompiles a kernel.
  const Names of_clang{"-mllvm", "-openmp-opt-disable"};
  return {"openmp",
          {.variable = variable,
           .command = command,
           .dialect = "openmp",
           .traversal = Traversal::single_cells,
           .target = "openmp " + join(command, " "),
           .flags = {"-O3", "-fopenmp"},
           .family_flags = {{"Free Software Foundation", of_gcc}, {"clang version", of_clang}},
           .has_runtime = true},
          quote(join(command, " ")) +
              " finds no device to offload to; name a compiler and its options in " + variable};
}

}  // namespace

std::unique_ptr<Compiler> make_compiler() { return back_end().make_compiler(); }

std::unique_ptr<Device> open_device(const Placement& placement) {
  return back_end().open(placement);
}

}  // namespace hugoniot::openmp
