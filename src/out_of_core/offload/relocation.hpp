#pragma once

#include "out_of_core/offload/pipeline.hpp"

namespace hugoniot {

/// Moves an offloaded state to the next mesh. A new patch is made where its sources are, so a patch
/// crosses the link only if it enters or leaves the kept set, or lives on the host and changes
/// level.
class Relocation {
 public:
  /// Plans the relocation within `room` on the device. The pipeline must be arranged for `before`.
  Relocation(const Workspace& workspace, HostState& host_state, Pipeline& pipeline,
             const Adaptation& regrid, const Schedule& before, const Schedule& after, double room);

  /// Returns the least device memory that the moves need, and as much pinned memory.
  std::size_t buffers_bytes() const { return queues_ * buffer_bytes_; }

  /// Puts each new patch into the state's pool, on the host or on the device. Collective.
  void make_patches(const Adaptation& regrid, Pool state);
  /// Uploads the kept patches that are still on the host, once the pipeline is set for `after`.
  void fill_kept(Pool state) const;

  /// Returns the bytes that kept patches have moved across the link.
  BatchBuffer::Counts counts() const;

 private:
  void share_out(const std::vector<Transfer>& transfers);
  void plan_moves(int queues);
  bool has_room_to_stay(PoolSize size_before) const;
  Index first_straddler() const;
  char* kept_block(Pool pool, Index number) const;

  void make_from_kept(Pool state, const HostState::Place& place_of);
  void make_departing(const Part& part, Pool state, const HostState::Place& place_of) const;
  void make_in_spare(const Part& part, Pool state, const std::vector<Transfer>& transfers) const;

  const Workspace& workspace_;
  HostState& host_state_;
  Pipeline& pipeline_;
  double room_;
  Index kept_before_;
  Index kept_after_;
  PoolSize size_after_;
  /// The transfers from kept patches to a consecutive range of new kept patches.
  std::vector<Transfer> staying_;
  /// The transfers from kept patches to the host or to other ranks.
  std::vector<Transfer> departing_;
  std::vector<Transfer> on_host_;
  std::vector<Move> moves_;
  std::size_t buffer_bytes_ = 0;
  int queues_ = 1;
};

}  // namespace hugoniot
