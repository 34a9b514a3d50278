#pragma once

#include "case/case.hpp"
#include "device/array.hpp"
#include "device/profile.hpp"
#include "kernels/arguments.hpp"
#include "schemes/programs.hpp"

namespace hugoniot {

/// A device with a case's kernels, constants and clock, and its main queue.
class Station {
 public:
  Station(const Case& spec, Device& device, const Binaries& binaries, Profile& profile);

  const Case& spec() const { return spec_; }
  Device& device() const { return device_; }
  Queue& queue() const { return *queue_; }
  Profile& profile() const { return profile_; }

  // The modules of the `Binaries`.
  const Module& scheme() const { return *scheme_; }
  const Module& problem() const { return *problem_; }
  /// A kernel that must not be launched, if there is no refinement or the scheme lacks it.
  template <class Arguments>
  Kernel<Arguments> levels_kernel(const std::string& name, bool exists = true) const {
    return levels_ && exists ? levels_->kernel<Arguments>(name) : Kernel<Arguments>{};
  }

  Context context_for(const Grid& grid, const Patch* patches = nullptr) const {
    return {patches, clock_.data(), grid, parameters_};
  }

  /// Waits for the queue.
  Clock read_clock() const;
  void write_clock(const Clock& clock) const;

 private:
  const Case& spec_;
  Device& device_;
  Profile& profile_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Module> scheme_;
  std::unique_ptr<Module> problem_;
  std::unique_ptr<Module> levels_;
  DeviceArray<double> constants_;
  DeviceArray<Clock> clock_;
  Memory pinned_clock_;
  Parameters parameters_;
};

}  // namespace hugoniot
