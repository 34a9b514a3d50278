#pragma once

#include "device/device.hpp"
#include "device/library/command_compiler.hpp"
#include "device/library/plugin.hpp"

namespace hugoniot {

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
