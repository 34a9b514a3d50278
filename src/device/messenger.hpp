#pragma once

#include <mpi.h>

#include <functional>
#include <vector>

#include "base/route.hpp"
#include "device/buffer.hpp"
#include "device/profile.hpp"

namespace hugoniot {

/// What a rank has sent, and how long it has done nothing but communicate.
struct Traffic {
  Index messages = 0;
  Index bytes = 0;
  double seconds = 0;
};

/// Carries device memory between ranks: straight through MPI if that can reach it, else by way of
/// pinned memory.
class Messenger {
 public:
  /// Queues a part of some other work; the parts are numbered from 0 to `parts` - 1.
  using Work = std::function<void(int part, int parts)>;

  Messenger(Device& device, Queue& queue, Traffic& traffic, Profile& profile);

  /// Where queued work is to put the messages, one after another.
  void* prepare(const Route& route);

  /// Sends what the work queued so far puts there, and does `meanwhile` as it travels. Returns
  /// where work that is queued later finds the messages that came, one after another.
  void* exchange(const Route& route, const Work& meanwhile);

  /// Gives back what has grown beyond that many bytes.
  void trim(std::size_t bytes);

 private:
  /// One direction's memory.
  struct Box {
    Buffer on_device;
    Buffer pinned;
  };

  void post(const Route& route, const Event& packed);
  void poll();
  void complete(const Route& route);
  void* for_mpi(const Box& box) const { return (direct_ ? box.on_device : box.pinned).data(); }

  Queue& queue_;
  /// For the copies to and from pinned memory, which overlap the main queue's kernels.
  std::unique_ptr<Queue> copies_;
  bool direct_;
  Box outgoing_;
  Box incoming_;
  std::vector<MPI_Request> requests_;
  Traffic& traffic_;
  Profile& profile_;
};

}  // namespace hugoniot
