#pragma once

#include "case/case.hpp"
#include "device/array.hpp"
#include "device/profile.hpp"
#include "kernels/core/arguments.hpp"
#include "programs/programs.hpp"
#include "state/arrays.hpp"

namespace hugoniot {

/// A device with a case's kernels, constants and clock, and its main queue.
class Runtime {
 public:
  Runtime(const Case& spec, Device& device, const Binaries& binaries, Profile& profile);

  const Case& spec() const { return spec_; }
  const ArrayList& arrays() const { return arrays_; }
  Device& device() const { return device_; }
  Queue& queue() const { return *queue_; }
  Profile& profile() const { return profile_; }

  /// Returns a kernel from whichever of the case's programs has it.
  template <class Arguments>
  Kernel<Arguments> kernel(const std::string& name) const {
    return module_of_.at(name)->kernel<Arguments>(name);
  }
  /// Like `kernel`, but an unknown name gives an empty kernel, which must not be launched.
  template <class Arguments>
  Kernel<Arguments> optional_kernel(const std::string& name) const {
    return has_kernel(name) ? kernel<Arguments>(name) : Kernel<Arguments>{};
  }
  bool has_kernel(const std::string& name) const { return module_of_.contains(name); }

  Context context_for(const Grid& grid, const Patch* patches = nullptr) const {
    return {patches, clock_.data(), grid, parameters_};
  }

  /// Replaces the case's ranges on the device.
  void set_ranges(const Ranges& ranges) const;

  /// Waits for the queue, and returns the device's clock.
  Clock read_clock() const;
  void write_clock(const Clock& clock) const;

 private:
  const Case& spec_;
  ArrayList arrays_;
  Device& device_;
  Profile& profile_;
  std::unique_ptr<Queue> queue_;
  std::map<std::string, std::shared_ptr<Module>> module_of_;
  DeviceArray<double> constants_;
  DeviceArray<Ranges> ranges_;
  DeviceArray<Clock> clock_;
  Memory pinned_clock_;
  Parameters parameters_;
};

}  // namespace hugoniot
