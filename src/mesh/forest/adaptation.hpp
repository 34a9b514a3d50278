// Plans a regrid: the next mesh from the refinement tags, and the transfers that fill it.
#pragma once

#include <optional>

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

/// Plans the next mesh, changing no patch by more than one level. The result does not depend on the
/// partition, and is empty if no patch on any rank changes. Collective.
std::optional<Adaptation> adapt(const Mesh& mesh, const std::vector<Bits>& tags,
                                Coarsening coarsening);

}  // namespace hugoniot
