// A whole mesh of tetrahedra, checked and connected. Every rank has the same.
#pragma once

#include "case/case.hpp"
#include "mesh/tetrahedra/geometry.hpp"

namespace hugoniot::tetrahedra {

struct Face {
  /// The same face in the neighbouring element, as 4 * element + face, or -1 on the boundary.
  int twin = -1;
  /// The index among the case's surfaces, or -1.
  int surface = -1;
  /// A periodic face becomes an inner one.
  FaceKind kind = FaceKind::inner;

  int neighbour() const { return twin / 4; }
};

struct Element {
  /// The vertices in a global order, so that no face is rotated against its twin.
  std::array<int, 4> vertices;
  std::array<Face, 4> faces;
  /// The index among the case's media.
  int medium;
  /// The element's number as the user knows it.
  std::int64_t number;
};

struct Mesh {
  std::vector<Vector3> points;
  std::vector<Element> elements;

  int size() const { return static_cast<int>(elements.size()); }
  const Face& face(int number) const { return elements[number / 4].faces[number % 4]; }
  Face& face(int number) { return elements[number / 4].faces[number % 4]; }

  Geometry geometry(const std::array<int, 4>& vertices) const {
    return Geometry(
        {points[vertices[0]], points[vertices[1]], points[vertices[2]], points[vertices[3]]});
  }
  Geometry geometry(int element) const { return geometry(elements[element].vertices); }
  std::array<int, 3> vertices_of_face(int number) const;

  /// Describes elements for a message: "3 elements (7, 8, 12), the first near x = 1, y = 2, z = 3".
  std::string in_words(const std::vector<int>& some) const;
  std::string in_words(int element) const;
  /// Returns a hash of the corners of all elements.
  std::uint64_t hash() const;
};

/// Builds the case's mesh. Reports the defects that it repairs, and throws InputError for the rest.
Mesh make_mesh(const Case& spec);

std::string place_in_words(const Vector3& x);

}  // namespace hugoniot::tetrahedra
