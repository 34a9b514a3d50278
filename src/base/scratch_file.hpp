#pragma once

#include <cstddef>
#include <filesystem>

namespace hugoniot {

/// Room on a disk that stays out of the page cache. It begins as zeros. The file has no name, so it
/// goes with the process however that ends. Threads may use it at once.
class ScratchFile {
 public:
  /// Of the memory that it is given.
  static constexpr std::size_t alignment = 4096;

  /// Makes the folder if it must, and takes all the room now. Offsets and sizes will be multiples
  /// of `unit`. Throws InputError.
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
