// What the engine needs of a device. Each folder beside this file is one implementation.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "device/compiler.hpp"
#include "kernels/launch.hpp"

namespace hugoniot {

/// Owns memory on a device, or pinned memory on the host. It must not outlive its device.
using Memory = std::unique_ptr<void, std::function<void(void*)>>;

/// A point in a queue.
class Event {
 public:
  virtual ~Event() = default;
  /// Blocks until the queue has passed it.
  virtual void wait() const = 0;
};

/// An entry point of a module, valid as long as that is.
struct KernelHandle {
  void* function = nullptr;
  Shape shape;

  Index groups(Index items) const {
    return divide_up<Index>(items, shape.items_per_group) * shape.groups_per_item;
  }
};

/// With the type of its arguments, so that a launch is checked at compile time.
template <class Arguments>
struct Kernel : KernelHandle {};

/// A binary that is loaded on a device.
class Module {
 public:
  virtual ~Module() = default;

  template <class Arguments>
  Kernel<Arguments> kernel(const std::string& name) const {
    return {find(name)};
  }

  /// One that must not be launched, unless it is needed.
  template <class Arguments>
  Kernel<Arguments> kernel_if(bool needed, const std::string& name) const {
    return needed ? kernel<Arguments>(name) : Kernel<Arguments>{};
  }

 private:
  virtual KernelHandle find(const std::string& name) const = 0;
};

/// Work that is done in order, and may still be under way when a call returns.
class Queue {
 public:
  virtual ~Queue() = default;

  /// Between any two of the device's, pinned and ordinary memory. Ordinary memory is free to be
  /// used again on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  virtual void clear(void* memory, std::size_t bytes) = 0;

  /// Whether calls return before their work is done.
  virtual bool runs_behind() const = 0;

  template <class Arguments>
  void launch(const Kernel<Arguments>& kernel, Index items,
              const std::type_identity_t<Arguments>& arguments) {
    if (items > 0) start(kernel, items, static_cast<const void*>(&arguments));
  }

  /// A function that queues what `launches` does, which must be the same launches at every call.
  /// A device may record them once, and then start them all for the cost of one.
  virtual std::function<void()> prepare(std::function<void()> launches) { return launches; }

  virtual std::unique_ptr<Event> record() = 0;

  /// Holds later work back until an event of another queue has passed.
  virtual void wait_for(const Event& event) = 0;

  /// Blocks until all the work is done.
  virtual void finish() = 0;

 private:
  virtual void start(const KernelHandle& kernel, Index items, const void* arguments) = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  /// What a case calls it: "host" or "cuda".
  virtual std::string back_end() const = 0;
  /// The hardware, in words.
  virtual std::string description() const = 0;

  /// The same for the ranks of a node that share the device, and only for those.
  virtual std::string identity() const = 0;

  virtual double available_memory() const = 0;
  /// Whether its memory is the host's.
  virtual bool shares_host_memory() const = 0;
  /// Whether the MPI library takes buffers in its memory.
  virtual bool is_open_to_mpi() const = 0;

  virtual Memory allocate(std::size_t bytes) = 0;
  /// Host memory that copies reach at full speed, and without blocking.
  virtual Memory allocate_pinned(std::size_t bytes) = 0;

  virtual std::unique_ptr<Queue> make_queue() = 0;

  virtual const Compiler& compiler() const = 0;
  virtual std::unique_ptr<Module> load(const std::string& binary) = 0;
};

/// A rank's share of its node.
struct Placement {
  /// 0 for an equal part of the cores that the process may use.
  int threads = 0;
  int ranks_on_same_cores = 1;
  /// Selects the GPU.
  int rank_on_node = 0;
};

/// A back end that this machine cannot use; says why.
class DeviceUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hugoniot
