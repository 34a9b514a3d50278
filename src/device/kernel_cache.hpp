#pragma once

#include <filesystem>
#include <string>

#include "device/compiler.hpp"

namespace hugoniot {

/// Compiled programs on disk, which any number of runs may share.
///
/// A folder is named for all sources, the flags and the target, and holds a file for each version
/// of the compiler. A machine that has no compiler takes any of them.
class KernelCache {
 public:
  /// In $HUGONIOT_CACHE, else under the XDG cache folder.
  KernelCache();
  explicit KernelCache(std::filesystem::path root);

  const std::filesystem::path& root() const { return root_; }

  struct Binary {
    std::string bytes;
    /// Why it could not be stored; empty if it is in the cache.
    std::string not_stored;
  };

  /// Compiles what is missing or damaged.
  Binary get(const Compiler& compiler, const Program& program) const;

 private:
  std::filesystem::path root_;
};

/// From the default cache. If that cannot be written, warns once and goes on.
std::string compile_cached(const Compiler& compiler, const Program& program);

}  // namespace hugoniot
