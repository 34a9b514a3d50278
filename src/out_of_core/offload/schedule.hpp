#pragma once

#include "out_of_core/offload/batch.hpp"

namespace hugoniot {

/// Which patches of a mesh stay on the device, and in which batches the others visit it.
struct Schedule {
  /// The rank's first patches, which stay on the device.
  struct Kept {
    Batch batch;
    /// The layers that other patches read, for each width from 1 on. The host has a copy of them.
    std::vector<std::vector<Layer>> rim;
    /// The size of the buffer for the tables, the halos and the rim.
    std::size_t buffer_bytes;
    /// The size of each pool, and the bytes of all pools.
    PoolSize size;
    std::size_t pool_bytes;
  };

  std::optional<Kept> kept;
  /// The batches that messages wait for, or that the host computes.
  std::vector<Batch> skeleton;
  std::vector<Batch> enclave;
  /// The most patches in a batch.
  Index batch = 1;
  /// The number of queues, each of which has a buffer.
  int queues = 1;
  std::size_t buffer_bytes = 0;

  Index kept_count() const { return kept ? kept->batch.size() : 0; }
  PoolSize kept_size() const { return kept ? kept->size : PoolSize{}; }
  /// Returns the part of `kept_size` that the tables use.
  PoolSize kept_in_use() const { return kept ? kept->batch.tables.pool_size() : PoolSize{}; }
  std::size_t pinned_bytes() const {
    return queues * buffer_bytes + (kept ? kept->buffer_bytes : 0);
  }
  std::size_t device_bytes() const { return pinned_bytes() + (kept ? kept->pool_bytes : 0); }
};

/// The default of four lets the host gather one batch while others upload, compute and download.
inline int most_queues(const Compute& compute) {
  return compute.queues.value_or(compute.first_queues.value_or(4));
}

/// Returns the buffer size for that much room on the device, for a case that sets no batch size.
double preferred_buffer_bytes(const Compute& compute, double room, int queues);

/// Returns a schedule within `room` on the device, unless not even its batches fit. It chooses the
/// batch size if neither the case nor `batch` gives one.
Schedule make_schedule(const Case& spec, const Mesh& mesh, double room, std::optional<Index> batch);

/// Cuts the schedule's batches again with another size, as far as its buffers hold them.
void resize_batches(Schedule& schedule, const Case& spec, const Mesh& mesh, Index batch);

}  // namespace hugoniot
