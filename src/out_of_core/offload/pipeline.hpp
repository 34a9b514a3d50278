#pragma once

#include <deque>

#include "out_of_core/offload/batch_runner.hpp"

namespace hugoniot {

/// The batch runners of a schedule, and the memory that they share. While the host gathers one
/// batch, the transfers and kernels of the others are under way.
class Pipeline {
 public:
  /// Makes the runners and their queues. Collective.
  Pipeline(const Workspace& workspace, const HostState& host_state);

  /// Allocates for a schedule within `room` on the device. It must live until the next call.
  void arrange(const Schedule& schedule, double room);
  /// Replaces the schedule's buffers with buffers for a regrid's moves.
  void arrange(int queues, std::size_t buffer_bytes, double room);

  /// Returns the next runner in turn, which is the one that has been at work longest.
  BatchRunner& next() { return runners_[turn_++ % queues_]; }
  BatchRunner& kept_runner() { return kept_runner_; }
  KeptPools& kept_pools() { return kept_pools_; }
  /// The transfers on the device for a regrid of the kept patches.
  DeviceArray<Transfer>& kept_transfers() { return kept_transfers_; }
  /// Returns the host's runner, or null unless the host computes the skeleton.
  BatchRunner* on_host() { return host_ ? &host_->runner : nullptr; }

  /// `lend_clock` gives the host's kernels the step's clock, and `return_findings` adds what they
  /// have found to the device's clock.
  void lend_clock(Clock clock) const;
  void return_findings() const;

  /// Waits until the results of all batches are back in the host's pools.
  void drain();

  BatchBuffer::Counts counts() const;
  /// Returns the total size of the buffers on the device.
  std::size_t arena_bytes() const { return arena_bytes_; }
  /// Returns the most device memory that the runners' temporaries take.
  double temporary_bytes() const;

 private:
  struct HostSide {
    HostSide(const Workspace& workspace, const HostState& host_state);

    Runtime runtime;
    Buffer buffer;
    BatchRunner runner;
  };

  void reserve_buffers(std::size_t bytes, double room);
  BatchBuffer::Place place_at(std::size_t offset) const;
  void assign_buffers(int queues, std::size_t buffer_bytes, Index batch);

  const Workspace& workspace_;
  Memory arena_;
  std::size_t arena_bytes_ = 0;
  Buffer pinned_;
  KeptPools kept_pools_;
  DeviceArray<Transfer> kept_transfers_;
  std::deque<BatchRunner> runners_;
  BatchRunner kept_runner_;
  std::unique_ptr<HostSide> host_;
  std::size_t queues_ = 1;
  std::size_t turn_ = 0;
};

}  // namespace hugoniot
