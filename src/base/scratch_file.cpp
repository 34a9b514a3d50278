#include "base/scratch_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace hugoniot {

ScratchFile::ScratchFile(std::filesystem::path folder, std::size_t bytes, std::size_t unit)
    : folder_(std::move(folder)) {
  std::error_code failure;
  std::filesystem::create_directories(folder_, failure);
  std::string name = folder_ / "hugoniot.XXXXXX";
  if (!failure) descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) {
    fail<InputError>("cannot write into the scratch folder {}: {}", folder_.string(),
                     failure ? failure.message() : system_message());
  }
  unlink(name.c_str());
  const int refusal =
      posix_fallocate(descriptor_, 0, std::max<off_t>(static_cast<off_t>(bytes), 1));
  if (refusal != 0) {
    close(descriptor_);
    fail<InputError>("the scratch folder {} has no room for another {}: {}", folder_.string(),
                     format_bytes(static_cast<double>(bytes)),
                     std::generic_category().message(refusal));
  }
  is_direct_ = unit % alignment == 0 && fcntl(descriptor_, F_SETFL, O_DIRECT) == 0;
  if (!is_direct_) posix_fadvise(descriptor_, 0, 0, POSIX_FADV_RANDOM);
}

ScratchFile::~ScratchFile() { close(descriptor_); }

void ScratchFile::transfer(const char* verb, std::size_t offset, std::size_t bytes,
                           const auto& some) const {
  const auto refuse = [&](const std::string& cause) {
    fail("cannot {} the state in the scratch folder {}: {}", verb, folder_.string(), cause);
  };
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = some(done, static_cast<off_t>(offset + done));
    if (count == 0) refuse("the file ends early");
    if (count < 0 && errno != EINTR) refuse(system_message());
    done += std::max<ssize_t>(count, 0);
  }
  if (is_direct_) return;
  // Only whole pages are dropped, and only once they are on the disk.
  const auto first = static_cast<off_t>(offset / alignment * alignment);
  const auto length = static_cast<off_t>(bytes + 2 * alignment);
  constexpr unsigned through =
      SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER;
  if (sync_file_range(descriptor_, first, length, through) != 0) refuse(system_message());
  posix_fadvise(descriptor_, first, length, POSIX_FADV_DONTNEED);
}

void ScratchFile::read(std::size_t offset, std::size_t bytes, void* to) const {
  transfer("read", offset, bytes, [&](std::size_t done, off_t at) {
    return pread(descriptor_, static_cast<char*>(to) + done, bytes - done, at);
  });
}

void ScratchFile::write(std::size_t offset, std::size_t bytes, const void* from) const {
  transfer("write", offset, bytes, [&](std::size_t done, off_t at) {
    return pwrite(descriptor_, static_cast<const char*>(from) + done, bytes - done, at);
  });
}

}  // namespace hugoniot
