#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "device/compiler.hpp"

namespace hugoniot {

/// Compiled programs on disk, which any number of runs may share.
///
/// Each folder is named by a hash of a program's sources, flags and target, and holds one file for
/// each compiler version. A machine that cannot compile the program takes any file that it can
/// load.
class KernelCache {
 public:
  /// Uses $HUGONIOT_CACHE, or else a folder in the XDG cache.
  KernelCache();
  explicit KernelCache(std::filesystem::path root);

  const std::filesystem::path& root() const { return root_; }

  struct Binary {
    std::string bytes;
    /// The reason why the binary could not be stored, or empty if it is in the cache.
    std::string not_stored;
  };

  /// Returns the program's binary, and compiles it if the entry is missing or damaged.
  Binary get(const Compiler& compiler, const Program& program) const;

 private:
  std::filesystem::path root_;
};

/// Returns the binary through the default cache. Warns once if that cache cannot be written.
std::string compile_cached(const Compiler& compiler, const Program& program);

using Build = std::function<std::string(const Compiler&, const Program&)>;

/// Builds the programs concurrently on one rank for each kind of device, and broadcasts the
/// binaries, so that a large job does not flood the cache's file system. Collective.
Names build_on_one_rank(const Compiler& compiler, const std::vector<Program>& programs,
                        const Build& build = compile_cached);

}  // namespace hugoniot
