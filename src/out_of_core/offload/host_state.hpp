#pragma once

#include "out_of_core/offload/copy_list.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// A rank's pools in the host's memory, laid out as they would be on a device. Of their slabs it
/// fills only those from other ranks: a batch makes the rest when it reads them.
class HostState {
 public:
  /// What a pool's ghost cells are to be.
  struct Ghosts {
    GhostRequest request{marks_pool, 1, 0};
    /// A copy of that of the step which has written the pool. What the kernels report to it has
    /// been reported already.
    Clock clock;
  };

  /// Collective.
  explicit HostState(const Workspace& workspace);

  Device& device() const { return *host_; }
  int threads() const { return threads_; }

  /// Only one that already fits keeps its contents.
  void fit(Pool pool, const Mesh& mesh) { pools_.fit(pool, mesh.pool_size()); }
  void fit_messages();
  /// Lets the device reach the states directly, if it can.
  void pin();
  bool is_pinned(Pool pool) const { return pools_[pool].is_pinned(); }
  void clear_marks();

  const Mesh& mesh() const { return workspace_.mesh(); }
  Pools pools() const { return pools_.view(mesh().pool_size()); }
  char* block(Pool pool, Index number) const {
    return static_cast<char*>(pools_[pool].data()) + number * workspace_.arrays().block_bytes(pool);
  }
  /// Of a pool that has ghost cells.
  HostPool operator[](Pool pool) const;

  const Ghosts& ghosts(Pool pool) const { return ghosts_[pool]; }
  void set_ghosts(const GhostRequest& request, const Clock& clock) {
    ghosts_[request.pool] = {request, clock};
  }

  /// Fills the slabs from other ranks, and does `meanwhile` as the messages travel. Collective.
  void exchange(Pool pool, const Messenger::Work& meanwhile);

  /// Takes a state onto the next mesh. Of `transfers` it copies those that keep their level, and
  /// has `make_others` put any other patch's block of each of the state's pools at `place(transfer,
  /// pool)`. Collective.
  using Place = std::function<char*(const Transfer&, Pool)>;
  void migrate(const Adaptation& plan, std::span<const Transfer> transfers, Pool state,
               const std::function<void(const Place&)>& make_others);

 private:
  const Workspace& workspace_;
  int threads_;
  std::unique_ptr<Device> host_;
  std::unique_ptr<Queue> queue_;
  Messenger messenger_;
  PoolBuffers pools_;
  ByPool<Ghosts> ghosts_;
  CopyList copies_;
};

}  // namespace hugoniot
