// Device memory and work queues. The plugins that are compiled at run time also include this.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "kernels/core/launch.hpp"

namespace hugoniot {

/// Owns memory on a device, or pinned memory on the host. It must not outlive its device.
using Memory = std::unique_ptr<void, std::function<void(void*)>>;

/// A point in a queue.
class Event {
 public:
  virtual ~Event() = default;
  /// Blocks until the queue has passed the event. Any thread may call this.
  virtual void wait() const = 0;
};

/// An event of a synchronous queue, which has always passed already.
class PassedEvent : public Event {
 public:
  void wait() const override {}
};

using Instant = std::chrono::steady_clock::time_point;

/// Returns the time at which a queue reached a point, and waits for that if necessary.
using Stamp = std::function<Instant()>;

/// Rows of memory that begin `pitch` bytes apart.
template <class Void>
struct Rows {
  Void* first;
  std::size_t pitch;

  Void* operator[](std::size_t row) const {
    using Byte = std::conditional_t<std::is_const_v<Void>, const char, char>;
    return static_cast<Byte*>(first) + row * pitch;
  }
};

/// An entry point of a module, valid as long as the module lives.
struct KernelHandle {
  void* function = nullptr;
  Shape shape;

  Index groups(Index items) const {
    return divide_up<Index>(items, shape.items_per_group) * shape.groups_per_item;
  }
};

/// A handle with the type of its kernel's arguments, so that a launch is checked at compile time.
template <class Arguments>
struct Kernel : KernelHandle {};

/// An in-order queue, whose work may still be under way when a call returns. One thread at a time
/// may use it.
class Queue {
 public:
  virtual ~Queue() = default;

  /// Copies between any two of device, pinned and ordinary memory. Ordinary memory may be reused as
  /// soon as the call returns.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  /// Copies `count` rows of `bytes` each, under the same rules as `copy`.
  virtual void copy_rows(Rows<void> to, Rows<const void> from, std::size_t bytes,
                         std::size_t count) {
    for (std::size_t row = 0; row < count; ++row) copy(to[row], from[row], bytes);
  }

  /// Sets a range of device memory to one byte value.
  virtual void fill(void* memory, unsigned char byte, std::size_t bytes) = 0;
  void clear(void* memory, std::size_t bytes) { fill(memory, 0, bytes); }

  /// Whether the queue is asynchronous, so that calls return before their work is done.
  virtual bool is_asynchronous() const = 0;

  template <class Arguments>
  void launch(const Kernel<Arguments>& kernel, Index items,
              const std::type_identity_t<Arguments>& arguments) {
    if (items <= 0) return;
    if (kernel.function == nullptr) {
      throw std::logic_error("a kernel was launched, but never listed");
    }
    start(kernel, items, static_cast<const void*>(&arguments));
  }

  /// Does now what would otherwise slow the kernel's first launch.
  virtual void preload(const KernelHandle& /*kernel*/) {}

  /// Returns a function that queues the work of `launches`, which must be the same at every call. A
  /// device may record the launches once as a graph, and start them all for the cost of one.
  virtual std::function<void()> prepare(std::function<void()> launches) { return launches; }

  virtual std::unique_ptr<Event> record() = 0;

  /// Returns a time stamp for the current point in the queue. It must not outlive the queue.
  virtual Stamp stamp() {
    finish();
    return [now = std::chrono::steady_clock::now()] { return now; };
  }

  /// Holds later work back until an event of another queue has passed.
  virtual void wait_for(const Event& event) = 0;

  /// Blocks until all the work is done.
  virtual void finish() = 0;

 private:
  virtual void start(const KernelHandle& kernel, Index items, const void* arguments) = 0;
};

}  // namespace hugoniot
