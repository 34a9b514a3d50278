#pragma once

#include "device/device.hpp"

namespace hugoniot {

/// Device or pinned memory of varying size. Reallocation is rare, and discards the contents.
class Buffer {
 public:
  enum class Place : unsigned char { device, pinned };

  /// The factor by which a growing buffer over-allocates.
  static constexpr double slack = 1.125;

  explicit Buffer(Device& device, Place place = Place::device) : device_(&device), place_(place) {}

  void* data() const { return memory_.get(); }
  std::size_t capacity() const { return capacity_; }

  /// Makes room for that many bytes. Returns whether the buffer was reallocated.
  bool reserve(std::size_t bytes) {
    if (memory_ && bytes <= capacity_) return false;
    // The first allocation is exact, since many buffers never grow.
    allocate(memory_ ? with_slack(bytes) : bytes);
    return true;
  }

  /// Works like `reserve`, but also shrinks a buffer that holds more than 1.5 times `bytes`.
  bool fit(std::size_t bytes) {
    if (2 * capacity_ <= 3 * bytes) return reserve(bytes);
    allocate(with_slack(bytes));
    return true;
  }

  /// Tries to pin a host buffer for that device. The pin lasts until the next reallocation.
  void pin_for(Device& device) {
    std::shared_ptr<void> pin = is_pinned_ ? nullptr : device.pin(data(), capacity_);
    if (!pin) return;
    is_pinned_ = true;
    memory_.get_deleter() = [pin = std::move(pin),
                             free = memory_.get_deleter()](void* freed) mutable {
      pin.reset();
      free(freed);
    };
  }
  bool is_pinned() const { return is_pinned_; }

 private:
  static std::size_t with_slack(std::size_t bytes) {
    return static_cast<std::size_t>(slack * static_cast<double>(bytes));
  }

  void allocate(std::size_t bytes) {
    is_pinned_ = false;
    memory_.reset();
    capacity_ = 0;
    memory_ = place_ == Place::device ? device_->allocate(bytes) : device_->allocate_pinned(bytes);
    capacity_ = bytes;
  }

  Device* device_;
  Place place_;
  Memory memory_;
  bool is_pinned_ = false;
  std::size_t capacity_ = 0;
};

}  // namespace hugoniot
