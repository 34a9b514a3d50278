#include "device/openmp/openmp.hpp"

#include "device/library/plugin_device.hpp"

namespace hugoniot::openmp {
namespace {

PluginBackEnd back_end() {
  constexpr const char* variable = "HUGONIOT_OPENMP_CXX";
  const Names command = CommandCompiler::command_in(variable, "c++");
  // A distribution's hardening does not exist on a device. A lane of a warp has only the stack that
  // is reserved for it, so a kernel that needs more must not compile.
  const Names of_gcc{"-foffload-options=-lm -latomic -ffp-contract=off", "-fcf-protection=none",
                     "-fno-stack-protector",
                     "-foffload-options=nvptx-none=-msoft-stack-reserve-local=16384 "
                     "-Werror=frame-larger-than=15000"};
  return {"openmp",
          {.variable = variable,
           .command = command,
           .dialect = "openmp",
           .traversal = Traversal::single_cells,
           .target = "openmp " + join(command, " "),
           .flags = {"-O3", "-fopenmp"},
           .family_flags = {{"Free Software Foundation", of_gcc}},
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
