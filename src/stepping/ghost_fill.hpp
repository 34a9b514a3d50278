#pragma once

#include "stepping/stage.hpp"

namespace hugoniot {

/// The kernels that fill a part's slabs, in this order: from other parts' layers, across level
/// jumps, and at the boundary. They do nothing unless the target's clock runs.
class GhostFill {
 public:
  explicit GhostFill(const Runtime& runtime);

  void pack(const Part& part, const GhostTarget& target, std::span<const Layer> layers,
            void* messages) const;
  /// Unpacks the received layers. If the part has all levels and no elements, it then fills the
  /// slabs at level jumps.
  void unpack(const Part& part, const GhostTarget& target, std::span<const Layer> layers,
              void* messages) const;

  /// Fills the slabs that the part's level has at level jumps; with padding, the restricted copies.
  void fill_jumps(const Part& part, Pool pool, int width, const NeighbourStates& neighbours) const;

  /// Applies the boundary conditions. Marks have no ghost cells at the boundary.
  void fill_boundary(const Part& part, const GhostRequest& request) const;
  /// Fills the boundary strips for diagonal neighbours. All other slabs must be filled first.
  void fill_strips(const Part& part, const GhostRequest& request) const;
  /// Refills the boundary's ghost cells for another time within the step, if they depend on time.
  void refill(const Part& part, Pool pool, double time) const;

 private:
  void restrict_patches(const Part& part, const GhostTarget& target, const Blend& finer) const;

  int ghost_width_;
  int strip_depth_;
  bool varies_;
  Kernel<LayerArguments> pack_;
  Kernel<LayerArguments> unpack_;
  Kernel<JumpArguments> fill_jumps_;
  Kernel<JumpArguments> fill_jumps_of_level_;
  Kernel<RestrictionArguments> restrict_;
  Kernel<BoundaryArguments> fill_boundary_;
  Kernel<BoundaryArguments> fill_strips_;
};

inline GhostTarget ghosts_of(const Part& part, Pool pool, int width) {
  if (pool == marks_pool) return {part.context.clock, {}, part.marks(), width};
  return {part.context.clock, part.state(pool), nullptr, width};
}

}  // namespace hugoniot
