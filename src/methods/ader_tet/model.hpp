// A rank's part of a case on tetrahedra: mesh, materials, clusters and faults.
#pragma once

#include "mesh/tetrahedra/basis.hpp"
#include "mesh/tetrahedra/clusters.hpp"
#include "mesh/tetrahedra/locator.hpp"
#include "methods/ader_tet/fault_faces.hpp"
#include "methods/ader_tet/media.hpp"
#include "methods/ader_tet/touches.hpp"

namespace hugoniot::seismic {

struct Model {
  /// Collective; throws InputError.
  explicit Model(const Case& given);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  /// Returns the impedance on the other side of a face, which is zero at a free surface.
  Impedance impedance_beyond(int face) const;
  /// Describes the model's extent, media and faults. Collective.
  std::string in_words() const;
  /// Returns the area of a face, by its number.
  double area(int face) const;

  const Case& spec;
  tetrahedra::Basis basis;
  tetrahedra::Mesh mesh;
  tetrahedra::Locator locator;
  Media media;
  /// The longest step that each element may take, at the case's `cfl`, and the least on any rank.
  std::vector<double> limits;
  double least_limit;
  tetrahedra::Clusters clusters;
  FaultFaces faults;
  std::vector<Touch> probes;
};

}  // namespace hugoniot::seismic
