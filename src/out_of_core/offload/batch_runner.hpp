#pragma once

#include "out_of_core/offload/batch_buffer.hpp"
#include "out_of_core/offload/host_state.hpp"
#include "out_of_core/offload/kept_pools.hpp"
#include "out_of_core/offload/schedule.hpp"

namespace hugoniot {

/// The work to do on every part, with the pools that it reads and writes.
struct Job {
  Access access;
  Work work;
  /// The pools whose slabs the work may write, and whose rim others will read.
  std::vector<Pool> outputs{};
};

/// Takes a batch to the device and back in its own queue: gather, upload, fill the ghost cells,
/// work and download. The results are scattered when the buffer is next settled.
class BatchRunner {
 public:
  BatchRunner(const Runtime& runtime, const HostState& host_state, std::unique_ptr<Queue> queue,
              std::string name, int count);
  BatchRunner(const BatchRunner&) = delete;
  BatchRunner& operator=(const BatchRunner&) = delete;
  /// Waits for the queue. The buffer's memory must outlive the runner.
  ~BatchRunner();

  BatchBuffer& buffer() { return buffer_; }
  const BatchBuffer& buffer() const { return buffer_; }
  void assign(BatchBuffer::Place start, std::size_t bytes, Index most_patches);
  double temporary_bytes() const { return kernel_queue_.of_method->most_bytes(); }

  void run(const Batch& batch, const Job& job, std::string_view group);
  void run(const Move& move, Pool state, const HostState::Place& place_of);

  /// Uploads the tables of the patches that stay on the device. Both arguments must stay alive.
  void keep(const Schedule::Kept& kept, const KeptPools& pools);
  /// Runs a job on the kept patches. It uploads only their halos, and downloads only their rim.
  void run_kept(const Job& job);

 private:
  struct Arrival {
    Clock* clock;
    std::span<const Layer> layers;
    void* messages;
  };

  const Mesh& mesh() const { return host_state_.mesh(); }
  const ArrayList& arrays() const { return kernel_queue_.runtime.arrays(); }
  DeviceTables put_tables(const Batch& batch);
  ByPool<Arrival> put_halos(const Batch& batch, const Access& access);
  ByPool<BatchBuffer::Place> put_pools(const Batch& batch, const Job& job);
  bool goes_directly(const Batch& batch, Pool pool) const;
  BatchBuffer::Place put_pool(const Batch& batch, Pool pool, std::size_t room);
  void fetch_pool(const Batch& batch, Pool pool, BatchBuffer::Place place);
  Part load(const Batch& batch, const Job& job, std::string_view group,
            ByPool<BatchBuffer::Place>& places);
  Part part_of(const Batch& batch, const DeviceTables& tables, std::string_view group) const;
  void fill_ghosts(Part part, const Access& access, const ByPool<Arrival>& arrivals) const;
  void clear_slabs_of_marks(const Part& part) const;
  void for_runs(const Batch& batch, Pool pool, const auto& copy) const;

  const HostState& host_state_;
  std::unique_ptr<Queue> queue_;
  KernelQueue kernel_queue_;
  BatchBuffer buffer_;
  const Schedule::Kept* kept_ = nullptr;
  DeviceTables kept_tables_;
  const KeptPools* kept_pools_ = nullptr;
};

}  // namespace hugoniot
