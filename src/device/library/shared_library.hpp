#pragma once

#include "device/device.hpp"

namespace hugoniot {

/// A shared library that is loaded from memory, so that what runs is what the cache has verified.
class SharedLibrary : public Module {
 public:
  /// Whether the library is ever unloaded. An offloading runtime keeps pointers into a library for
  /// as long as the process lives.
  enum class Life : unsigned char { ends, lasts };

  SharedLibrary(const std::string& binary, Life life);

  void* symbol(const std::string& name) const;
  KernelHandle find(const std::string& name) const override;

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace hugoniot
