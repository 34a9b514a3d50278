#include "mesh/tetrahedra/periodic.hpp"

#include <map>
#include <numeric>

#include "base/error.hpp"

namespace hugoniot::tetrahedra {
namespace {

class PeriodicSides {
 public:
  PeriodicSides(Mesh& mesh, const Domain& box)
      : mesh_(mesh), box_(box), images_(mesh.points.size()) {
    for (int n = 0; n < 4 * mesh.size(); ++n) {
      if (mesh.face(n).kind == FaceKind::periodic) faces_.push_back(n);
    }
    for (int n = 0; Image & image : images_) image.original = n++;
  }

  /// Returns the elements of the faces that have found no twin.
  std::vector<int> join() {
    if (faces_.empty()) return {};
    for (int axis = 0; axis < 3; ++axis) join_along(axis);
    std::vector<int> single;
    for (const int face : faces_) {
      if (mesh_.face(face).twin < 0) single.push_back(face / 4);
      mesh_.face(face).kind = FaceKind::inner;
    }
    if (single.empty()) reorder_vertices();
    return single;
  }

 private:
  /// A vertex as the periodic image of another. Sorting by it orders the corners of twins alike.
  struct Image {
    int original = 0;
    /// A bit for each axis along which the vertex lies one period above the original.
    int shifts = 0;

    auto operator<=>(const Image&) const = default;
  };

  std::vector<int> faces_at(int axis, double level, double tolerance) const {
    std::vector<int> found;
    std::ranges::copy_if(faces_, std::back_inserter(found), [&](int face) {
      return std::ranges::all_of(mesh_.vertices_of_face(face), [&](int vertex) {
        return std::abs(mesh_.points[vertex][axis] - level) <= tolerance;
      });
    });
    return found;
  }

  void join_along(int axis) {
    const double tolerance = 1e-8 * (box_.upper[axis] - box_.lower[axis]);
    // The key projects on a direction in which no two points of a regular grid coincide.
    const auto key = [&](int vertex) {
      return mesh_.points[vertex][(axis + 1) % 3] +
             0.6180339887 * mesh_.points[vertex][(axis + 2) % 3];
    };
    std::multimap<double, int> lower_vertices;
    std::map<std::array<int, 3>, int> lower_faces;
    for (const int face : faces_at(axis, box_.lower[axis], tolerance)) {
      lower_faces[mesh_.vertices_of_face(face)] = face;
      for (const int vertex : mesh_.vertices_of_face(face)) {
        lower_vertices.emplace(key(vertex), vertex);
      }
    }
    const auto below = [&](int vertex) {
      const auto end = lower_vertices.upper_bound(key(vertex) + 2 * tolerance);
      for (auto near = lower_vertices.lower_bound(key(vertex) - 2 * tolerance); near != end;
           ++near) {
        Vector3 apart = mesh_.points[vertex] - mesh_.points[near->second];
        apart[axis] = 0;
        if (norm(apart) > tolerance) continue;
        images_[vertex] = {images_[near->second].original,
                           images_[near->second].shifts | 1 << axis};
        return near->second;
      }
      return -1;
    };
    for (const int face : faces_at(axis, box_.upper[axis], tolerance)) {
      std::array<int, 3> vertices = mesh_.vertices_of_face(face);
      std::ranges::transform(vertices, vertices.begin(), below);
      std::ranges::sort(vertices);
      const auto twin = lower_faces.find(vertices);
      if (twin == lower_faces.end()) continue;
      mesh_.face(face).twin = twin->second;
      mesh_.face(twin->second).twin = face;
    }
  }

  void reorder_vertices() {
    std::vector<int> moved_to(std::size_t{4} * mesh_.size());
    for (int first = 0; Element & element : mesh_.elements) {
      const Element old = element;
      std::array corners{0, 1, 2, 3};
      std::ranges::sort(corners, {}, [&](int corner) { return images_[old.vertices[corner]]; });
      for (int k = 0; k < 4; ++k) {
        element.vertices[k] = old.vertices[corners[k]];
        element.faces[3 - k] = old.faces[3 - corners[k]];
        moved_to[first + 3 - corners[k]] = first + 3 - k;
      }
      first += 4;
    }
    for (int n = 0; n < 4 * mesh_.size(); ++n) {
      if (int& twin = mesh_.face(n).twin; twin >= 0) twin = moved_to[twin];
    }
  }

  Mesh& mesh_;
  const Domain& box_;
  std::vector<int> faces_;
  std::vector<Image> images_;
};

}  // namespace

void join_periodic_faces(Mesh& mesh, const Domain& box, const std::string& origin) {
  const std::vector<int> single = PeriodicSides(mesh, box).join();
  if (single.empty()) return;
  fail<InputError>(
      "{}: a periodic face needs its like straight across the mesh's box, and {} have none; they "
      "are of {}",
      origin, single.size(), mesh.in_words(single));
}

}  // namespace hugoniot::tetrahedra
