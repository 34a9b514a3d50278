// The parts of a case on tetrahedra that every rank holds in full: mesh, materials and clusters.
#pragma once

#include "mesh/tetrahedra/basis.hpp"
#include "mesh/tetrahedra/boundary_distance.hpp"
#include "mesh/tetrahedra/clusters.hpp"
#include "mesh/tetrahedra/locator.hpp"
#include "methods/ader_tet/media.hpp"

namespace hugoniot::seismic {

using tetrahedra::Spot;

struct Model {
  /// Collective; throws InputError.
  explicit Model(const Case& given);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  /// Returns the impedance on the other side of a face, which is zero at a free surface.
  Impedance impedance_beyond(int face) const;
  /// Returns the point's spot in each element that touches it. A point just outside the mesh is
  /// moved to the boundary, with a note. Throws InputError for a point further out.
  std::vector<Spot> locate(const Position& point, std::string_view what) const;
  /// Describes the model's extent, media and faults.
  std::string in_words() const;
  /// Returns the area of a face, by its number.
  double area(int face) const;
  bool is_own(int element) const { return ranks[element] == rank; }

  const Case& spec;
  tetrahedra::Basis basis;
  tetrahedra::Mesh mesh;
  tetrahedra::Locator locator;
  Media media;
  /// The longest step that each element may take, at the case's `cfl`.
  std::vector<double> limits;
  tetrahedra::Clusters clusters;
  std::vector<int> ranks;
  int rank;
  /// Each fault face once, by its number in the element on its negative side.
  std::vector<int> fault_faces;
  std::vector<Spot> probes;

 private:
  /// Built for the first point that lies outside the mesh.
  mutable std::optional<tetrahedra::BoundaryDistance> boundary_;
};

}  // namespace hugoniot::seismic
