#pragma once

#include <cstring>

#include "base/scratch_file.hpp"
#include "device/buffer.hpp"

namespace hugoniot::stream {

/// An array of blocks in the host's memory or on a disk, initially zero.
class Store {
 public:
  /// Makes a store in memory, and pins it for the device if possible.
  Store(Device& host, Device& device, Index blocks, Index block_bytes)
      : block_bytes_(block_bytes), memory_(std::in_place, host) {
    memory_->reserve(blocks * block_bytes);
    // Touch the pages on all threads first, since pinning would do it slowly on one.
    host.make_queue()->clear(memory_->data(), memory_->capacity());
    memory_->pin_for(device);
  }

  Store(const std::filesystem::path& folder, Index blocks, Index block_bytes)
      : block_bytes_(block_bytes),
        file_(std::make_unique<ScratchFile>(folder, blocks * block_bytes, block_bytes)) {}

  Index block_bytes() const { return block_bytes_; }
  bool is_on_disk() const { return file_ != nullptr; }

  /// Returns a block's address, or null if the store is on a disk.
  char* block(Index number) const {
    return memory_ ? static_cast<char*>(memory_->data()) + number * block_bytes_ : nullptr;
  }

  // `to` and `from` are host memory that begins a whole number of blocks after a page boundary.
  void read(Index first, Index count, void* to) const {
    if (file_) return file_->read(first * block_bytes_, count * block_bytes_, to);
    std::memcpy(to, block(first), count * block_bytes_);
  }
  void write(Index first, Index count, const void* from) const {
    if (file_) return file_->write(first * block_bytes_, count * block_bytes_, from);
    std::memcpy(block(first), from, count * block_bytes_);
  }

 private:
  Index block_bytes_;
  std::optional<Buffer> memory_;
  std::unique_ptr<ScratchFile> file_;
};

}  // namespace hugoniot::stream
