#pragma once

#include <cstddef>
#include <filesystem>

namespace hugoniot {

/// Zero-initialised disk storage that stays out of the page cache. The file is unlinked, so it
/// disappears however the process ends. Several threads may use it at once.
class ScratchFile {
 public:
  /// The alignment that the buffers of `read` and `write` must have.
  static constexpr std::size_t alignment = 4096;

  /// Creates the folder if needed, and reserves all the space now. Offsets and sizes must be
  /// multiples of `unit`. Throws InputError.
  ScratchFile(std::filesystem::path folder, std::size_t bytes, std::size_t unit);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void read(std::size_t offset, std::size_t bytes, void* to) const;
  void write(std::size_t offset, std::size_t bytes, const void* from) const;

 private:
  void transfer(const char* verb, std::size_t offset, std::size_t bytes, const auto& some) const;

  std::filesystem::path folder_;
  int descriptor_ = -1;
  bool is_direct_ = false;
};

}  // namespace hugoniot
