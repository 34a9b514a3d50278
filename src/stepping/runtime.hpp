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

  Context context_for(Grid grid, const Patch* patches = nullptr) const {
    grid.metric = metric_.data();
    if (spec_.solid) grid.solid = constants_.data() + spec_.solid->table;
    return {patches, clock_of(every_level), grid, parameters_};
  }

  /// See `Parameters::is_draft`.
  void set_draft(bool is_draft) { parameters_.is_draft = is_draft; }

  /// See `Parameters::field_time`.
  double field_time() const { return parameters_.field_time; }
  void set_field_time(double time) { parameters_.field_time = time; }

  /// Replaces the case's ranges on the device.
  void set_ranges(const Ranges& ranges) const;

  /// Returns where the device keeps the run's clock, or with local steps that of a level.
  Clock* clock_of(int level) const { return clocks_.data() + (level - every_level); }
  /// Waits for the queue, and returns a clock of the device.
  Clock read_clock(int level = every_level) const { return read_clocks(level, 1)[0]; }
  /// Returns the clocks of consecutive levels. They are valid until the next read.
  std::span<const Clock> read_clocks(int first, int count) const;
  void write_clock(const Clock& clock, int level = every_level) const;
  void write_clocks(std::span<const Clock> clocks, int first) const;

 private:
  const Case& spec_;
  ArrayList arrays_;
  Device& device_;
  Profile& profile_;
  std::unique_ptr<Queue> queue_;
  std::map<std::string, std::shared_ptr<Module>> module_of_;
  DeviceArray<double> constants_;
  DeviceArray<double> metric_;
  DeviceArray<Ranges> ranges_;
  DeviceArray<int> sampling_tree_;
  DeviceArray<Clock> clocks_;
  Memory pinned_clocks_;
  Parameters parameters_;
};

}  // namespace hugoniot
