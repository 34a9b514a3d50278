// From the tags of a mesh's patches to the next mesh, and to the moves that fill it.
#pragma once

#include <optional>

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

struct Adaptation {
  Mesh mesh;
  /// One for each patch that this rank makes from its old ones.
  std::vector<Transfer> transfers;
  /// Its units are records.
  Route migration;
  /// The new patches that this rank makes itself. Those before and after come in the messages.
  Index first_kept = 0;
  Index kept = 0;

  /// With the migration's messages.
  MeshSize size() const;

  /// Calls `place(first, count, records)` for each run of new patches that the messages bring.
  void for_arrivals(const void* messages, const auto& place) const {
    place(Index{0}, first_kept, messages);
    place(first_kept + kept, std::ssize(mesh.patches()) - first_kept - kept,
          static_cast<const char*>(messages) + first_kept * mesh.record_bytes());
  }
};

enum class Coarsening : unsigned char { allowed, forbidden };

/// Changes no patch by more than one level. The result does not depend on the ranks, and is
/// nothing if no patch on any of them changes. Collective.
std::optional<Adaptation> adapt(const Mesh& mesh, const std::vector<Bits>& tags,
                                Coarsening coarsening);

}  // namespace hugoniot
