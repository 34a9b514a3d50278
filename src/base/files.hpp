#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace hugoniot {

/// Returns the file's contents, or nothing if it cannot be opened.
std::optional<std::string> try_read_file(const std::filesystem::path& path);

/// Reads a file that the user names. Throws InputError if it is unreadable or over the limit.
std::string read_input_file(const std::filesystem::path& path, std::size_t max_bytes);

void write_file(const std::filesystem::path& path, std::string_view bytes);
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

/// Writes beside the file and renames, so that no reader sees a part of it.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Renames a file once it is safely on disk, so that a crash leaves either all of it or none.
void commit_file(const std::filesystem::path& written, const std::filesystem::path& path);

/// Runs an action, and names the file in any error that it throws.
void writing(const std::filesystem::path& path, const std::function<void()>& action);

/// A new folder, removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Returns the error message of the last failed system call.
std::string system_message();

}  // namespace hugoniot
