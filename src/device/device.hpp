// The interface between the engine and a device. Each back end implements it in a subfolder.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "device/compiler.hpp"
#include "device/queue.hpp"

namespace hugoniot {

/// A binary that is loaded on a device.
class Module {
 public:
  virtual ~Module() = default;

  template <class Arguments>
  Kernel<Arguments> kernel(const std::string& name) const {
    return {find(name)};
  }

 private:
  virtual KernelHandle find(const std::string& name) const = 0;
};

/// Throws if the kernel's work-group exceeds the device's limits on threads or local memory.
void require_room(const std::string& kernel, const Shape& shape, int most_threads,
                  int most_local_bytes);

/// A device as DLPack names it, for the libraries with which a program shares the state.
struct DlpackDevice {
  enum Type : unsigned char { cpu = 1, cuda = 2, rocm = 10 };

  Type type = cpu;
  int number = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  /// Returns the back end's name as a case gives it, such as "cuda".
  virtual std::string back_end() const = 0;
  /// Returns a description of the hardware for the user.
  virtual std::string description() const = 0;

  /// Returns a key that is equal for two ranks of a node exactly if they share the device.
  virtual std::string identity() const = 0;

  /// Returns the available bytes, or infinity if the back end cannot tell.
  virtual double available_memory() const = 0;
  /// Returns the best size for temporaries that one launch writes and the next reads. A GPU needs
  /// launches that fill it many times over, and a CPU does best if they stay in its caches.
  virtual double batch_bytes() const { return 0x1p29; }
  /// Whether the device's memory is the host's memory.
  virtual bool shares_host_memory() const = 0;
  /// Whether the MPI library accepts buffers in the device's memory (GPU-aware MPI).
  virtual bool mpi_reads_memory() const = 0;
  /// Returns nothing if other libraries cannot use the device's memory.
  virtual std::optional<DlpackDevice> dlpack_device() const {
    return shares_host_memory() ? std::optional(DlpackDevice{}) : std::nullopt;
  }
  /// Waits for the work that such libraries have queued.
  virtual void await_libraries() const {}

  Memory allocate(std::size_t bytes);
  /// Returns the most device memory that has been allocated at one time.
  std::size_t peak_bytes() const { return peak_bytes_; }
  /// Allocates pinned host memory, which copies reach at full speed and without blocking.
  Memory allocate_pinned(std::size_t bytes);
  /// Pins ordinary memory for as long as the result lives. Returns null on failure.
  virtual Memory pin(void* /*memory*/, std::size_t /*bytes*/) { return {}; }
  /// Returns the number of device and pinned allocations so far.
  Index allocations() const { return allocations_; }

  virtual std::unique_ptr<Queue> make_queue() = 0;
  /// Returns a queue whose kernels take priority over those of other queues, if the back end can.
  virtual std::unique_ptr<Queue> make_urgent_queue() { return make_queue(); }

  virtual const Compiler& compiler() const = 0;
  virtual std::unique_ptr<Module> load(const std::string& binary) = 0;

 private:
  virtual Memory acquire(std::size_t bytes) = 0;
  virtual Memory acquire_pinned(std::size_t bytes) = 0;

  std::mutex counts_;
  std::size_t bytes_in_use_ = 0;
  std::size_t peak_bytes_ = 0;
  Index allocations_ = 0;
};

/// A rank's share of its node.
struct Placement {
  /// The number of threads, or 0 for an equal share of the cores that the process may use.
  int threads = 0;
  int ranks_on_same_cores = 1;
  /// The ranks of a node take its devices in turn, unless a number is given.
  int rank_on_node = 0;
  std::optional<int> number{};
  /// The type of device: "any", "gpu", "cpu" or "accelerator". `number` counts within the type.
  std::string type = "any";

  /// Returns this rank's choice among `count` devices, or throws DeviceUnavailable.
  int choose(int count) const;
};

/// Thrown if this machine cannot use a back end. The message gives the reason.
class DeviceUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hugoniot
