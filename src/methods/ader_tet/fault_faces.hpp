#pragma once

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::seismic {

/// The fault faces that touch a rank's own elements, in the order of the whole mesh.
struct FaultFaces {
  /// Collective; throws InputError if a fault's sides are not clear.
  FaultFaces(const Tetrahedra& spec, const tetrahedra::Mesh& mesh);

  /// Returns whether any rank has a fault.
  bool any() const { return own.count > 0; }

  /// Each face once, by its number in the element on its negative side.
  std::vector<int> faces;
  /// The place of each among the fault faces of all ranks.
  std::vector<Index> rows;
  /// The faces that this rank owns, as indices into `faces`. A face goes with its negative side.
  tetrahedra::Selection own;
};

}  // namespace hugoniot::seismic
