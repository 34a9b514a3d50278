#pragma once

#include "out_of_core/offload/pipeline.hpp"

namespace hugoniot {

/// Takes an offloaded state onto the next mesh. A new patch is made where its sources are, so only
/// those cross the link that enter or leave the kept ones, or that change their level at home.
class Relocation {
 public:
  /// Plans it within that much room on the device. The pipeline is arranged for `before`.
  Relocation(const Workspace& workspace, HostState& host_state, Pipeline& pipeline,
             const Adaptation& regrid, const Schedule& before, const Schedule& after, double room);

  /// The least that it needs on the device, and also of pinned memory.
  std::size_t buffers_bytes() const { return queues_ * buffer_bytes_; }

  /// Leaves each new patch in the state's pool, at home or on the device. Collective.
  void make_patches(const Adaptation& regrid, Pool state);
  /// Once the pipeline is arranged for `after`, completes its kept patches from home.
  void fill_kept(Pool state) const;

  /// The kept patches' part of the link's traffic.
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
  /// From kept patches to consecutive kept ones.
  std::vector<Transfer> staying_;
  /// From kept patches to the home or to other ranks.
  std::vector<Transfer> departing_;
  std::vector<Transfer> on_host_;
  std::vector<Move> moves_;
  std::size_t buffer_bytes_ = 0;
  int queues_ = 1;
};

}  // namespace hugoniot
