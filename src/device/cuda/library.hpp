#pragma once

#include <dlfcn.h>

#include "base/error.hpp"
#include "device/device.hpp"

namespace hugoniot::cuda {

/// A base for a table of functions from one of NVIDIA's libraries, which stays open for good.
class Library {
 protected:
  /// Opens the first of the names that exists. Throws DeviceUnavailable.
  Library(std::string_view description, const Names& names) {
    for (const std::string& name : names) {
      handle_ = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
      if (handle_ != nullptr) return;
    }
    fail<DeviceUnavailable>("{} is not installed ({} not found)", description, names[0]);
  }

  void* symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
      fail<DeviceUnavailable>("the CUDA installation is too old: it lacks {}", name);
    }
    return address;
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace hugoniot::cuda

// In two steps, because NVIDIA's headers rename functions with macros: cuMemAlloc is cuMemAlloc_v2.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HUGONIOT_IMPORT_AS_NAMED(function) \
  decltype(&::function) function = reinterpret_cast<decltype(&::function)>(symbol(#function))
// NOLINTEND(bugprone-macro-parentheses)
#define HUGONIOT_IMPORT(function) HUGONIOT_IMPORT_AS_NAMED(function)
