#pragma once

#include "device/device.hpp"
#include "device/library/command_compiler.hpp"
#include "device/library/plugin.hpp"

namespace hugoniot {

/// Returns the index of the plugin's device that this rank takes. GPUs are numbered first, and a
/// device counts only on the first platform that has it. Throws DeviceUnavailable.
int choose_place(const std::vector<Plugin::Properties>& all, const Placement& placement);

/// A back end with a plugin, `device/<name>/plugin.hpp`.
struct PluginBackEnd {
  std::string name;
  CommandCompiler::Toolchain toolchain;
  /// The message for the user if the plugin finds no device.
  std::string advice;
  /// Returns the compiler flags for a device. Null if the kernels do not depend on the device.
  Names (*flags_for)(const Plugin::Properties&) = nullptr;

  /// Returns a compiler without the flags of any particular device.
  std::unique_ptr<Compiler> make_compiler() const;

  /// Opens the rank's device, or throws DeviceUnavailable.
  std::unique_ptr<Device> open(const Placement& placement) const;
};

}  // namespace hugoniot
