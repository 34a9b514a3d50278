#pragma once

#include <filesystem>
#include <span>

namespace hugoniot {

/// The bytes of a file that the user names, which are read as they are used. Changes to them do not
/// reach the file.
class MappedFile {
 public:
  /// Throws InputError.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::span<char> bytes() const { return bytes_; }
  /// Gives back the memory of all that has been read, and drops any changes.
  void release() const;

 private:
  std::span<char> bytes_;
};

}  // namespace hugoniot
