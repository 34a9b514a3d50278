#pragma once

#include <dlfcn.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace hugoniot {

/// The base of a table of functions from a library that is opened at run time, and never unloaded.
template <class Unavailable>
class LibraryImports {
 protected:
  /// Opens the first library in `names` that exists, or throws Unavailable.
  LibraryImports(std::string_view description, const Names& names) : description_(description) {
    for (const std::string& name : names) {
      handle_ = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
      if (handle_ != nullptr) return;
    }
    fail<Unavailable>("{} is not installed ({} not found)", description, names[0]);
  }

  void* symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
      fail<Unavailable>("{} is too old: it lacks {}", description_, name);
    }
    return address;
  }

 private:
  std::string_view description_;
  void* handle_ = nullptr;
};

}  // namespace hugoniot

// Names are expanded before they are quoted, because vendors' headers rename functions with macros:
// cuMemAlloc is cuMemAlloc_v2.
#define HUGONIOT_AS_TEXT(function) #function
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HUGONIOT_IMPORT(member, function) \
  decltype(&::function) member =          \
      reinterpret_cast<decltype(&::function)>(symbol(HUGONIOT_AS_TEXT(function)))
// NOLINTEND(bugprone-macro-parentheses)
