// The part of a back end that only its own compiler can build, and that is thus built at run time.
// A plugin defines `hugoniot_plugin`, and reports failures by throwing Error.
#pragma once

#include <hugoniot/error.hpp>
#include <string>
#include <vector>

#include "device/queue.hpp"

namespace hugoniot {

class Plugin {
 public:
  struct Properties {
    std::string name;
    /// "gpu", "cpu" or "accelerator", or empty if the plugin cannot tell.
    std::string type;
    /// The driver that exposes the device, of which there may be several.
    std::string platform;
    double memory;
    /// The limits of a work-group.
    int most_threads;
    int local_bytes;
  };

  virtual ~Plugin() = default;

  /// Lists the devices. The other functions take an index into this list.
  virtual std::vector<Properties> devices() const = 0;
  virtual Memory allocate(int device, std::size_t bytes) = 0;
  virtual Memory allocate_pinned(int device, std::size_t bytes) = 0;
  virtual std::unique_ptr<Queue> make_queue(int device) = 0;
};

/// Launches a kernel of a plugin's back end, whose entry point submits the work itself.
inline void start_from_library(const KernelHandle& kernel, void* queue, Index items,
                               const void* arguments) {
  reinterpret_cast<void (*)(const Launch&)>(kernel.function)(
      {queue, kernel.groups(items), items, arguments});
}

}  // namespace hugoniot

HUGONIOT_EXPORT hugoniot::Plugin* hugoniot_plugin();
