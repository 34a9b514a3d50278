#pragma once

#include "out_of_core/offload/copy_list.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// A rank's pools in the host's memory, laid out as on a device. Only the slabs from other ranks
/// are filled here, and a batch makes the others when it reads them.
class HostState {
 public:
  /// How a batch must fill a pool's ghost cells.
  struct Ghosts {
    GhostRequest request{marks_pool, 1, 0};
    /// A copy of the clock of the step that wrote the pool. Findings that kernels report to this
    /// copy are duplicates, and are dropped.
    Clock clock;
  };

  /// Opens the host as a device. Collective.
  explicit HostState(const Workspace& workspace);

  Device& device() const { return *host_; }
  int threads() const { return threads_; }

  /// Sizes a pool for the mesh. Only a pool that already fits keeps its contents.
  void fit(Pool pool, const Mesh& mesh) { pools_.fit(pool, mesh.pool_size()); }
  void fit_messages();
  /// Pins the states if possible, so that transfers need no staging.
  void pin();
  bool is_pinned(Pool pool) const { return pools_[pool].is_pinned(); }
  void clear_marks();

  const Mesh& mesh() const { return workspace_.mesh(); }
  Pools pools() const { return pools_.view(mesh().pool_size()); }
  char* block(Pool pool, Index number) const {
    return static_cast<char*>(pools_[pool].data()) + number * workspace_.arrays().block_bytes(pool);
  }
  /// Returns a view of a pool that has ghost cells.
  HostPool operator[](Pool pool) const;

  const Ghosts& ghosts(Pool pool, int level) const { return ghosts_[level - every_level][pool]; }
  void set_ghosts(const GhostRequest& request, const Clock& clock, int level = every_level);

  /// Fills the slabs from other ranks, and does `meanwhile` as the messages travel. Collective.
  void exchange(Pool pool, const Messenger::Work& meanwhile);

  /// `migrate` moves a state to the next mesh. It copies the `transfers` that keep their level, and
  /// `make_others` must put every other patch's blocks at `place(transfer, pool)`. Collective.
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
  /// For all levels together, and then for each level.
  std::vector<ByPool<Ghosts>> ghosts_;
  CopyList copies_;
};

}  // namespace hugoniot
