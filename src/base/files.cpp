#include "base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

void put(const fs::path& path, std::string_view bytes, std::ios::openmode mode) {
  std::ofstream file(path, std::ios::binary | mode);
  file << bytes;
  file.close();
  if (!file) fail("cannot write {}: {}", path.string(), system_message());
}

/// Flushes a file or folder to disk, and returns errno, or 0 on success.
int sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  return error;
}

}  // namespace

std::optional<std::string> try_read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

std::string read_input_file(const fs::path& path, std::size_t max_bytes) {
  std::error_code unknown;
  const std::uintmax_t size = fs::file_size(path, unknown);
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  const auto too_large = [&] { return bytes.size() > max_bytes || (!unknown && size > max_bytes); };
  while (file && !too_large()) {
    file.read(piece.data(), piece.size());
    bytes.append(piece.data(), file.gcount());
  }
  if (!file.is_open() || file.bad()) {
    fail<InputError>("cannot read {}: {}", path.string(), system_message());
  }
  if (too_large()) {
    fail<InputError>("{} is larger than the limit of {}", path.string(),
                     format_bytes(static_cast<double>(max_bytes)));
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) { put(path, bytes, std::ios::trunc); }

void append_to_file(const fs::path& path, std::string_view bytes) {
  put(path, bytes, std::ios::app);
}

void replace_file(const fs::path& path, std::string_view bytes) {
  // The suffix is random, since process numbers are not unique among nodes that share a folder.
  const fs::path beside = fmt::format("{}.{:08x}.tmp", path.string(), std::random_device{}());
  try {
    write_file(beside, bytes);
    fs::rename(beside, path);
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove(beside, ignored);
    throw;
  }
}

void commit_file(const fs::path& written, const fs::path& path) {
  if (const int error = sync_to_disk(written); error != 0) {
    fail("{}", std::generic_category().message(error));
  }
  fs::rename(written, path);
  // An error is ignored here, since some file systems cannot sync a folder.
  sync_to_disk(fs::absolute(path).parent_path());
}

void writing(const fs::path& path, const std::function<void()>& action) try {
  action();
} catch (const std::runtime_error& error) {
  fail("cannot write {}: {}", path.string(), error.what());
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "hugoniot-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) fail("cannot create {}: {}", name, system_message());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string system_message() { return std::generic_category().message(errno); }

}  // namespace hugoniot
