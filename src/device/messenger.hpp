#pragma once

#include <mpi.h>

#include <functional>
#include <vector>

#include "base/route.hpp"
#include "device/buffer.hpp"
#include "device/profile.hpp"

namespace hugoniot {

/// The messages and bytes that a rank has sent, and the time that it has spent only communicating.
struct Traffic {
  Index messages = 0;
  Index bytes = 0;
  double seconds = 0;
};

/// Exchanges device memory between ranks: directly with GPU-aware MPI, or through pinned memory.
class Messenger {
 public:
  /// Queues one part of the work that overlaps an exchange. Parts run from 0 to `parts` - 1.
  using Work = std::function<void(int part, int parts)>;

  Messenger(Device& device, Queue& queue, Traffic& traffic, Profile& profile);

  /// Returns the device buffer into which kernels must pack the outgoing messages, back to back.
  void* prepare(const Route& route);

  /// Sends what the work queued so far has packed, and overlaps the transfer with `meanwhile`.
  /// Returns the device buffer in which later work finds the received messages, back to back.
  void* exchange(const Route& route, const Work& meanwhile);

  /// Shrinks the buffers that have grown beyond that many bytes.
  void trim(std::size_t bytes);

 private:
  /// The buffers for one direction.
  struct Box {
    Buffer on_device;
    Buffer pinned;
  };

  void post(const Route& route, const Event& packed);
  void poll();
  void complete(const Route& route);
  void* for_mpi(const Box& box) const { return (direct_ ? box.on_device : box.pinned).data(); }

  Queue& queue_;
  /// The queue for copies to and from pinned memory, which overlap the main queue's kernels.
  std::unique_ptr<Queue> copies_;
  bool direct_;
  Box outgoing_;
  Box incoming_;
  std::vector<MPI_Request> requests_;
  Traffic& traffic_;
  Profile& profile_;
};

}  // namespace hugoniot
