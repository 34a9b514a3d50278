#include "base/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/files.hpp"

namespace hugoniot {

MappedFile::MappedFile(const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) fail<InputError>("cannot read {}: {}", path.string(), error.message());
  if (size == 0) return;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail<InputError>("cannot read {}: {}", path.string(), system_message());
  void* start =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) fail<InputError>("cannot read {}: {}", path.string(), system_message());
  bytes_ = {static_cast<char*>(start), size};
}

MappedFile::~MappedFile() { munmap(bytes_.data(), bytes_.size()); }

void MappedFile::release() const { madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED); }

}  // namespace hugoniot
