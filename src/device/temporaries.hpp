#pragma once

#include "base/error.hpp"
#include "device/device.hpp"

namespace hugoniot {

/// A stack of device memory for work in one queue. Taking and releasing a frame neither allocates
/// nor waits: the queue's order keeps later work from memory that earlier work still uses.
class TemporaryStack {
 public:
  static constexpr std::size_t alignment = 256;

  /// A piece of the stack, held to the end of its scope.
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

  /// Grows the stack to exactly that size, if it is smaller. No frame may exist.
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
