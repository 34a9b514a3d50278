#pragma once

#include "io/checkpoint.hpp"
#include "io/hazard_patches.hpp"
#include "mesh/forest/adaptation.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

/// Keeps the running maxima of the patches that regrids have replaced, so that the hazard maps have
/// the finest resolution that each place has had. Each rank keeps those that it had.
class HazardRecord {
 public:
  explicit HazardRecord(const Domain& domain)
      : width_(Index{HazardPatch::columns} * domain.patch_cells()) {}

  /// Keeps the patches that the plan refines or coarsens.
  void keep(const Snapshot& snapshot, const Adaptation& plan);

  // The remaining functions are collective.
  /// Returns all patches, past and present, on the root.
  HazardPatches with_present(const Snapshot& snapshot) const;
  CheckpointPart checkpoint_part() const;
  void restore(const Checkpoint& checkpoint);

 private:
  /// The number of a patch's values.
  Index width_;
  HazardPatches patches_;
};

}  // namespace hugoniot
