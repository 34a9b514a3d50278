// What the engine needs of a device. Each folder beside this file is one implementation.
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

/// Throws unless a group of the kernel fits within what a device reports.
void require_room(const std::string& kernel, const Shape& shape, int most_threads,
                  int most_local_bytes);

class Device {
 public:
  virtual ~Device() = default;

  /// What a case calls it, such as "cuda".
  virtual std::string back_end() const = 0;
  /// The hardware, in words.
  virtual std::string description() const = 0;

  /// The same for the ranks of a node that share the device, and only for those.
  virtual std::string identity() const = 0;

  /// Infinite if the back end cannot tell.
  virtual double available_memory() const = 0;
  /// Whether its memory is the host's.
  virtual bool shares_host_memory() const = 0;
  /// Whether the MPI library takes buffers in its memory.
  virtual bool is_open_to_mpi() const = 0;

  Memory allocate(std::size_t bytes);
  /// The most that it has had allocated at one time.
  std::size_t peak_bytes() const { return peak_bytes_; }
  /// Host memory that copies reach at full speed, and without blocking.
  Memory allocate_pinned(std::size_t bytes);
  /// Makes ordinary memory like that for as long as the result lives, which is null if it cannot.
  virtual Memory pin(void* /*memory*/, std::size_t /*bytes*/) { return {}; }
  /// How often it has allocated either kind.
  Index allocations() const { return allocations_; }

  virtual std::unique_ptr<Queue> make_queue() = 0;
  /// Where the back end can, its kernels go before the rest of those that others have begun.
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
  /// 0 for an equal part of the cores that the process may use.
  int threads = 0;
  int ranks_on_same_cores = 1;
  /// The ranks of a node take its devices in turn, unless a number is given.
  int rank_on_node = 0;
  std::optional<int> number{};
  /// "any", "gpu", "cpu" or "accelerator". Numbers count within the type.
  std::string type = "any";

  /// Which of that many. Throws DeviceUnavailable.
  int choose(int count) const;
};

/// A back end that this machine cannot use; says why.
class DeviceUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hugoniot
