#pragma once

#include "schemes/workspace.hpp"

namespace hugoniot {

/// Fills the slabs of a pool: from other ranks, across level jumps, and at the boundary. Its calls
/// are collective, and queue kernels that do nothing unless the clock runs.
class GhostFill {
 public:
  explicit GhostFill(const Workspace& workspace);

  /// For a state at that fraction of the step. The skeleton's cells must have been queued;
  /// `enclave` queues the others while the messages travel.
  void fill(void* pool, int width, double time, const Messenger::Work& enclave = {}) const;

  /// One layer of the marks of a repair.
  void fill_marks(void* marks) const;

 private:
  void fill_inside(const GhostTarget& target, const Messenger::Work& enclave) const;

  const Workspace& workspace_;
  Kernel<LayerArguments> pack_;
  Kernel<LayerArguments> unpack_;
  Kernel<JumpArguments> fill_jumps_;
  Kernel<BoundaryArguments> fill_boundary_;
  Kernel<BoundaryArguments> fill_strips_;
};

}  // namespace hugoniot
