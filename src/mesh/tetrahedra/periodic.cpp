// A vertex's new id is 8 times that of its original, plus a bit for each axis along which it lies
// one period above that. Sorting by it orders the corners of twins alike.
#include "mesh/tetrahedra/periodic.hpp"

#include <map>
#include <unordered_map>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "mesh/tetrahedra/connect.hpp"

namespace hugoniot::tetrahedra {
namespace {

using Triangle = std::array<Vertex, 3>;

class Images {
 public:
  /// Takes the periodic faces of all ranks.
  Images(const std::vector<Triangle>& faces, const Domain& box) {
    for (int axis = 0; axis < 3; ++axis) {
      const double tolerance = 1e-8 * (box.upper[axis] - box.lower[axis]);
      match(vertices_at(faces, axis, box.lower[axis], tolerance),
            vertices_at(faces, axis, box.upper[axis], tolerance), axis, tolerance);
    }
  }

  Index id_of(const Vertex& vertex) const {
    const auto found = ids_.find(vertex.id);
    return found == ids_.end() ? 8 * vertex.id : found->second;
  }

 private:
  static std::vector<Vertex> vertices_at(const std::vector<Triangle>& faces, int axis, double level,
                                         double tolerance) {
    const auto is_there = [&](const Vertex& each) {
      return std::abs(each.at[axis] - level) <= tolerance;
    };
    std::vector<Vertex> found;
    for (const Triangle& face : faces) {
      if (std::ranges::all_of(face, is_there)) found.insert(found.end(), face.begin(), face.end());
    }
    std::ranges::sort(found, {}, &Vertex::id);
    found.erase(std::ranges::unique(found, {}, &Vertex::id).begin(), found.end());
    return found;
  }

  void match(const std::vector<Vertex>& lower, const std::vector<Vertex>& upper, int axis,
             double tolerance) {
    // The key projects on a direction in which no two points of a regular grid coincide.
    const auto key = [axis](const Vertex& vertex) {
      return vertex.at[(axis + 1) % 3] + 0.6180339887 * vertex.at[(axis + 2) % 3];
    };
    std::multimap<double, Vertex> sorted;
    for (const Vertex& vertex : lower) sorted.emplace(key(vertex), vertex);
    for (const Vertex& vertex : upper) {
      const auto end = sorted.upper_bound(key(vertex) + 2 * tolerance);
      const auto below =
          std::find_if(sorted.lower_bound(key(vertex) - 2 * tolerance), end, [&](const auto& near) {
            Vector3 apart = vertex.at - near.second.at;
            apart[axis] = 0;
            return norm(apart) <= tolerance;
          });
      if (below == end) continue;
      const Index image = id_of(below->second) | 1 << axis;
      ids_[vertex.id] = image;
    }
  }

  std::unordered_map<Index, Index> ids_;
};

void renumber(Element& element, const Images& images) {
  for (Vertex& corner : element.corners) corner.id = images.id_of(corner);
  const Element old = element;
  std::array order{0, 1, 2, 3};
  std::ranges::sort(order, {}, [&](int corner) { return old.corners[corner].id; });
  for (int k = 0; k < 4; ++k) {
    element.corners[k] = old.corners[order[k]];
    element.faces[3 - k] = old.faces[3 - order[k]];
  }
}

/// A periodic face whose corners are all shifted along an axis has the key of its original.
FaceKey key_of(const Element& element, int side) {
  FaceKey ids = sorted_ids(element.corners_of_face(side));
  const Index shift = ids[0] & ids[1] & ids[2] & 7;
  for (Index& id : ids) id -= element.faces[side].kind == FaceKind::periodic ? shift : 0;
  return ids;
}

void for_periodic_faces(std::vector<Element>& elements, const auto& visit) {
  for (Element& element : elements) {
    for (int side = 0; side < 4; ++side) {
      if (element.faces[side].kind == FaceKind::periodic) visit(element, side);
    }
  }
}

}  // namespace

void join_periodic_faces(std::vector<Element>& elements, const Domain& box,
                         const std::string& origin) {
  std::vector<Triangle> faces;
  for_periodic_faces(elements, [&](const Element& element, int side) {
    faces.push_back(element.corners_of_face(side));
  });
  faces = mpi::all_gather(faces);
  if (faces.empty()) return;
  const Images images(faces, box);
  for (Element& element : elements) renumber(element, images);
  reconnect(elements, key_of);
  std::vector<Label> labels;
  for_periodic_faces(elements, [&](Element& element, int side) {
    if (element.faces[side].global_twin < 0) labels.push_back(element.label());
    element.faces[side].kind = FaceKind::inner;
  });
  const Culprits single(labels);
  if (!single.any()) return;
  fail<InputError>(
      "{}: a periodic face needs its like straight across the mesh's box, and {} have none; they "
      "are of {}",
      origin, mpi::reduced<Index>(std::ssize(labels), MPI_SUM), single.in_words());
}

}  // namespace hugoniot::tetrahedra
