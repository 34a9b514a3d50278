#pragma once

#include "device/device.hpp"

namespace hugoniot {

/// Memory for contents whose size changes. It is allocated anew only now and then, and loses its
/// contents when it is.
class Buffer {
 public:
  enum class Place : unsigned char { device, pinned };

  /// How much more than is asked for it may take when it grows.
  static constexpr double slack = 1.125;

  explicit Buffer(Device& device, Place place = Place::device) : device_(&device), place_(place) {}

  void* data() const { return memory_.get(); }
  std::size_t capacity() const { return capacity_; }

  /// Makes room for that many bytes. Returns whether the memory is new.
  bool reserve(std::size_t bytes) {
    if (memory_ && bytes <= capacity_) return false;
    // What has a size once and for all gets no more than that.
    allocate(memory_ ? with_slack(bytes) : bytes);
    return true;
  }

  /// Likewise, and gives memory back if it has half as much again.
  bool fit(std::size_t bytes) {
    if (2 * capacity_ <= 3 * bytes) return reserve(bytes);
    allocate(with_slack(bytes));
    return true;
  }

  /// Tries to pin a buffer of the host for that device, until it is next allocated.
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
