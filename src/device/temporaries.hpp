#pragma once

#include "base/error.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// Device memory for work in one queue, taken and given back last in, first out. Neither allocates
/// or waits: the queue's order keeps later work from memory that earlier work still uses.
class TemporaryStack {
 public:
  static constexpr std::size_t alignment = 256;

  /// Holds its memory to the end of its scope.
  class Frame {
   public:
    Frame(TemporaryStack& stack, std::size_t bytes) : stack_(stack), start_(stack.used_) {
      if (start_ + bytes > stack.capacity_) {
        fail("the temporaries need {}, but {} is reserved",
             format_bytes(static_cast<double>(start_ + bytes)),
             format_bytes(static_cast<double>(stack.capacity_)));
      }
      stack.used_ += round_up(bytes, alignment);
    }
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame() { stack_.used_ = start_; }

    void* data() const { return static_cast<char*>(stack_.memory_.get()) + start_; }

   private:
    TemporaryStack& stack_;
    std::size_t start_;
  };

  explicit TemporaryStack(Device& device) : device_(device) {}

  /// Takes no more than that. Only while no frame exists.
  void reserve(std::size_t bytes) {
    if (used_ > 0) fail("the temporaries cannot grow while they are in use");
    if (bytes <= capacity_) return;
    memory_.reset();
    capacity_ = 0;
    memory_ = device_.allocate(bytes);
    capacity_ = bytes;
  }

 private:
  Device& device_;
  Memory memory_;
  std::size_t capacity_ = 0;
  std::size_t used_ = 0;
};

}  // namespace hugoniot
