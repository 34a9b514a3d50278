// A tetrahedron with all that is known of it, as plain data that can move between ranks.
#pragma once

#include "case/case.hpp"
#include "mesh/tetrahedra/geometry.hpp"

namespace hugoniot::tetrahedra {

struct Face {
  /// The same face in the neighbouring element, as 4 * its index + its side, or -1 on the boundary.
  Index global_twin = -1;
  /// The rank of that element, or -1.
  int rank = -1;
  /// The twin as 4 * element + side in this rank's `Mesh`, or -1 if it is not there.
  int twin = -1;
  /// The index among the case's surfaces, or -1.
  int surface = -1;
  /// A periodic face becomes an inner one.
  FaceKind kind = FaceKind::inner;

  int neighbour() const { return twin / 4; }
};

/// What a message says of an element.
struct Label {
  Index number;
  Vector3 near;

  std::string in_words() const;
};

struct Element {
  /// The corners in the order of their ids, so that no face is rotated against its twin.
  std::array<Vertex, 4> corners;
  std::array<Face, 4> faces;
  /// The element's place in the whole mesh, which is its row in files.
  Index index;
  /// The element's number as the user knows it.
  Index number;
  /// The index among the case's media.
  int medium;
  int rank;

  Geometry geometry() const {
    return Geometry({corners[0].at, corners[1].at, corners[2].at, corners[3].at});
  }
  std::array<Vertex, 3> corners_of_face(int side) const {
    const auto [a, b, c] = face_corners[side];
    return {corners[a], corners[b], corners[c]};
  }
  Label label() const { return {number, geometry().centre()}; }
};

/// Some elements of any ranks that a message is about.
class Culprits {
 public:
  /// Collective. An element may be given several times.
  explicit Culprits(std::vector<Label> own);

  bool any() const { return count_ > 0; }
  /// Returns words like "3 elements (7, 8, 12)".
  std::string numbers_in_words() const;
  /// Returns words like "3 elements (7, 8, 12), the first near x = 1, y = 2, z = 3".
  std::string in_words() const;
  /// Throws InputError with the problem and these elements, if there are any.
  void refuse(const std::string& origin, std::string_view problem) const;

 private:
  Index count_;
  std::vector<Label> first_;
};

std::string place_in_words(const Vector3& x);

}  // namespace hugoniot::tetrahedra
