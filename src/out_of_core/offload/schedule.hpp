#pragma once

#include "out_of_core/offload/batch.hpp"

namespace hugoniot {

/// Which patches of a mesh stay on the device, and in which batches the others visit it.
struct Schedule {
  /// The rank's first patches.
  struct Kept {
    Batch batch;
    /// For each width from 1 on, its layers that others read. The host has a copy of those.
    std::vector<std::vector<Layer>> rim;
    /// For its tables, its halos and its rim.
    std::size_t buffer_bytes;
    /// Of each pool, and the bytes of all.
    PoolSize size;
    std::size_t pool_bytes;
  };

  std::optional<Kept> kept;
  /// Messages wait for these, or the host takes them.
  std::vector<Batch> skeleton;
  std::vector<Batch> enclave;
  /// The most patches in a batch.
  Index batch = 1;
  /// Each has a buffer.
  int queues = 1;
  std::size_t buffer_bytes = 0;

  Index kept_count() const { return kept ? kept->batch.size() : 0; }
  PoolSize kept_size() const { return kept ? kept->size : PoolSize{}; }
  /// As much of that as its tables take.
  PoolSize kept_in_use() const { return kept ? kept->batch.tables.pool_size() : PoolSize{}; }
  std::size_t pinned_bytes() const {
    return queues * buffer_bytes + (kept ? kept->buffer_bytes : 0);
  }
  std::size_t device_bytes() const { return pinned_bytes() + (kept ? kept->pool_bytes : 0); }
};

/// While the host gathers for one, the others upload, compute and download.
inline int most_queues(const Compute& compute) {
  return compute.queues.value_or(compute.first_queues.value_or(4));
}

/// What a buffer should take unless the case sets the batch, given that much room on the device.
double preferred_buffer_bytes(const Compute& compute, double room, int queues);

/// Takes no more than `room` on the device, unless not even its batches fit. Without a size from
/// the case or in `batch`, it chooses one.
Schedule make_schedule(const Case& spec, const Mesh& mesh, double room, std::optional<Index> batch);

/// Gives it batches of another size, as far as its buffers hold them.
void resize_batches(Schedule& schedule, const Case& spec, const Mesh& mesh, Index batch);

}  // namespace hugoniot
