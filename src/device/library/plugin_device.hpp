#pragma once

#include "device/device.hpp"
#include "device/library/command_compiler.hpp"
#include "device/library/plugin.hpp"

namespace hugoniot {

/// Which of a plugin's devices a rank takes. They count with the GPUs first, and each only through
/// the first platform that has it. Throws DeviceUnavailable.
int choose_place(const std::vector<Plugin::Properties>& all, const Placement& placement);

/// A back end with a plugin, `device/<name>/plugin.hpp`.
struct PluginBackEnd {
  std::string name;
  CommandCompiler::Toolchain toolchain;
  /// What to do if the plugin finds no device at all.
  std::string advice;
  /// Null unless the kernels depend on the device.
  Names (*flags_for)(const Plugin::Properties&) = nullptr;

  /// For no device in particular.
  std::unique_ptr<Compiler> make_compiler() const;

  /// Throws DeviceUnavailable.
  std::unique_ptr<Device> open(const Placement& placement) const;
};

}  // namespace hugoniot
