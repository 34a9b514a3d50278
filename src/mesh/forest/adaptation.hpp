// Plans a regrid: the next mesh from the refinement tags, and the transfers that fill it.
#pragma once

#include <optional>

#include "case/zones.hpp"
#include "mesh/forest/mesh.hpp"

namespace hugoniot {

struct Adaptation {
  Mesh mesh;
  /// One transfer for each new patch that this rank makes from its old patches.
  std::vector<Transfer> transfers;
  /// The messages for the patches that change rank. Their unit is one patch's record.
  Route migration;
  /// The range of its new patches that this rank makes itself. The others arrive in messages.
  Index first_kept = 0;
  Index kept = 0;

  /// Returns the new mesh's size, including the migration's messages.
  MeshSize size() const;

  /// Calls `place(first, count, records)` for each run of new patches that the messages bring.
  void for_arrivals(const void* messages, const auto& place) const {
    place(Index{0}, first_kept, messages);
    place(first_kept + kept, std::ssize(mesh.patches()) - first_kept - kept,
          static_cast<const char*>(messages) + first_kept * mesh.record_bytes());
  }
};

enum class Coarsening : unsigned char { allowed, forbidden };

std::vector<int> present_levels(const Mesh& mesh);

/// Returns the level that each of the rank's patches should have, which is at most one from its
/// own. `ranges` bounds each patch's level, unless it is empty. Collective.
std::vector<int> wanted_levels(const Mesh& mesh, std::vector<Bits> tags, Coarsening coarsening,
                               const std::vector<LevelRange>& ranges = {});

/// Plans the next mesh, which is 2:1 balanced. It does not depend on the partition, and the result
/// is empty if no patch on any rank changes. For `weights`, see `Forest::repartition`. Collective.
std::optional<Adaptation> adapt(const Mesh& mesh, std::vector<int> wanted,
                                const std::vector<int>& weights = {});

/// Plans the same mesh, partitioned by those weights. Collective.
Adaptation rebalance(const Mesh& mesh, const std::vector<int>& weights);

}  // namespace hugoniot
