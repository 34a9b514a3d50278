#include <sys/utsname.h>

#include <fstream>

#include "base/system.hpp"
#include "device/host/host.hpp"
#include "device/library/command_compiler.hpp"

namespace hugoniot::host {

std::unique_ptr<Compiler> make_compiler(Tuning tuning) {
  utsname system{};
  uname(&system);
  CommandCompiler::Toolchain toolchain{
      .variable = "HUGONIOT_CXX",
      .command = CommandCompiler::command_in("HUGONIOT_CXX", "c++"),
      .dialect = "host",
      .traversal = Traversal::vector_loops,
      .target = system.machine,
      .flags = {"-Wl,-z,defs"}};
  if (tuning == Tuning::this_cpu) {
    toolchain.target = join({system.machine, cpu_property("model name"), cpu_property("flags"),
                             cpu_property("Features")});
    toolchain.flags.insert(toolchain.flags.end(), {"-O3", "-march=native"});
    // This pass of GCC takes minutes on a very large equation.
    toolchain.family_flags = {{"Free Software Foundation", {"-fno-gcse-after-reload"}}};
#ifdef __x86_64__
    toolchain.flags.emplace_back("-mprefer-vector-width=512");
#endif
  }
  return std::make_unique<CommandCompiler>(std::move(toolchain));
}

std::string cpu_property(std::string_view label) {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(label) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "";
}

}  // namespace hugoniot::host
