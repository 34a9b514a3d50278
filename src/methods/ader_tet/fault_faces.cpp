#include "methods/ader_tet/fault_faces.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/rendezvous.hpp"

namespace hugoniot::seismic {
namespace {

using tetrahedra::Mesh;

Vector3 area_of(const Mesh& mesh, int face) {
  const tetrahedra::Geometry geometry = mesh.geometry(face / 4);
  return geometry.volume() * geometry.scaled_normal(face % 4);
}

int fault_of(const Tetrahedra& spec, const Mesh& mesh, int face) {
  return spec.surfaces[mesh.face(face).surface].fault;
}

tetrahedra::Selection own_among(const Mesh& mesh, const FaultFaces& all, Index count) {
  tetrahedra::Selection own{{}, {}, count};
  for (int n = 0; n < std::ssize(all.faces); ++n) {
    if (!mesh.is_own(all.faces[n] / 4)) continue;
    own.members.push_back(n);
    own.rows.push_back(all.rows[n]);
  }
  return own;
}

/// Returns a direction that points to the positive side of each fault. For a fault at 45 degrees
/// rounding decides, and checkpoints depend on that, so the faces are summed in their order.
std::vector<Vector3> find_directions(const Tetrahedra& spec, const Mesh& mesh,
                                     const FaultFaces& all) {
  const SharedRows areas = all.own.table(4, [&](int n, std::vector<double>& values) {
    const Vector3 area = area_of(mesh, all.faces[n]);
    values.insert(values.end(),
                  {area[0], area[1], area[2], 1.0 * fault_of(spec, mesh, all.faces[n])});
  });
  std::vector<std::array<double, 3>> shadows(spec.faults.size());
  areas.gather([&](Index /*first*/, std::span<const double> rows) {
    for (; !rows.empty(); rows = rows.subspan(areas.width)) {
      for (int axis = 0; axis < 3; ++axis) {
        shadows[static_cast<int>(rows[3])][axis] += std::abs(rows[axis]);
      }
    }
  });
  std::vector<Vector3> directions;
  for (const std::array<double, 3>& shadow : shadows) {
    Vector3 facing{};
    facing[static_cast<int>(std::ranges::max_element(shadow) - shadow.begin())] = 1;
    directions.push_back(mpi::from_root(spec.faults[directions.size()].towards.value_or(facing)));
  }
  return directions;
}

int negative_side(const Mesh& mesh, int face, const Fault& fault, const Vector3& towards) {
  const Vector3 area = area_of(mesh, face);
  const double cosine = dot(area, towards) / (norm(area) * norm(towards));
  if (std::abs(cosine) < 1e-6) {
    fail<InputError>(
        "{}: the direction [{}, {}, {}] lies in the fault at {}; give one as 'towards' that "
        "points to one side of all its faces",
        fault.origin, towards[0], towards[1], towards[2], mesh.in_words(face / 4));
  }
  return cosine > 0 ? face : mesh.face(face).twin;
}

}  // namespace

FaultFaces::FaultFaces(const Tetrahedra& spec, const Mesh& mesh) {
  std::vector<Index> keys;
  for (int face = 0; face < 4 * mesh.size(); ++face) {
    if (mesh.face(face).kind != FaceKind::fault || mesh.face(face).twin < face) continue;
    faces.push_back(face);
    keys.push_back(mesh.global_face(face));
  }
  mpi::Numbering numbering(std::move(keys));
  rows = std::move(numbering.places);
  own = own_among(mesh, *this, numbering.count);
  const std::vector<Vector3> directions = find_directions(spec, mesh, *this);
  mpi::together([&] {
    for (int& face : faces) {
      const int fault = fault_of(spec, mesh, face);
      face = negative_side(mesh, face, spec.faults[fault], directions[fault]);
    }
  });
  own = own_among(mesh, *this, numbering.count);
}

}  // namespace hugoniot::seismic
