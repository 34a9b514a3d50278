#pragma once

#include "device/host/host.hpp"
#include "device/kernel_cache.hpp"

namespace hugoniot {

/// A host program that the library calls to query an equation, whatever the case's back end.
class HostProgram {
 public:
  /// Compiles and loads the program. Collective.
  explicit HostProgram(const Program& program)
      : module_(device_->load(
            build_on_one_rank(*host::make_compiler(host::Tuning::none), {program})[0])) {}

  /// Runs a kernel of one item.
  template <class Arguments>
  void call(const std::string& name, const Arguments& arguments) const {
    device_->make_queue()->launch(module_->kernel<Arguments>(name), 1, arguments);
  }

 private:
  std::unique_ptr<Device> device_ = host::open_device({.threads = 1});
  std::unique_ptr<Module> module_;
};

}  // namespace hugoniot
