#include "mesh/tetrahedra/connect.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/rendezvous.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// A face of an element or a named triangle, on its way to meet the others with its key.
struct Side {
  FaceKey key;
  /// A face goes with its global number and rank, and returns with those of its twin. A triangle
  /// goes with its listing, and returns with -1 if it meets no face.
  Index number;
  int rank;
  int surface = -1;
  /// A surface that the face also lies on, and that does not agree with `surface`.
  int overlapped = -1;
  bool is_triangle = false;
  /// Whether two faces before this one have its key.
  bool is_third = false;
};

std::vector<Side> sides_of(const std::vector<Element>& elements,
                           FaceKey (*key_of)(const Element&, int), std::size_t spare = 0) {
  std::vector<Side> sides;
  sides.reserve(4 * elements.size() + spare);
  const int rank = mpi::rank();
  for (const Element& element : elements) {
    for (int side = 0; side < 4; ++side) {
      sides.push_back({key_of(element, side), 4 * element.index + side, rank});
    }
  }
  return sides;
}

/// Pairs the faces among sides with one key, and returns them. They then precede the triangles.
std::span<Side*> pair_faces(std::span<Side*> alike) {
  std::ranges::sort(alike, {},
                    [](Side* side) { return std::pair(side->is_triangle, side->number); });
  const std::span faces = alike.first(std::ranges::count(alike, false, &Side::is_triangle));
  if (faces.size() == 1) faces[0]->number = faces[0]->rank = -1;
  if (faces.size() > 1) {
    std::swap(faces[0]->number, faces[1]->number);
    std::swap(faces[0]->rank, faces[1]->rank);
  }
  for (std::size_t n = 2; n < faces.size(); ++n) faces[n]->is_third = true;
  return faces;
}

/// Gives the face the last triangle's surface, or that of the first which does not suit it.
void name_face(Side& face, std::span<Side*> triangles, const std::vector<Surface>& surfaces) {
  for (const Side* triangle : triangles) {
    const Surface& given = surfaces[triangle->surface];
    const int before = std::exchange(face.surface, triangle->surface);
    if ((face.number >= 0) != (given.kind == FaceKind::fault)) return;
    if (before >= 0 &&
        (surfaces[before].kind != given.kind || surfaces[before].fault != given.fault)) {
      face.overlapped = before;
      return;
    }
  }
}

void take_twins(std::vector<Element>& elements, const std::vector<Side>& sides) {
  for (auto side = sides.begin(); Element & element : elements) {
    for (Face& face : element.faces) {
      face.global_twin = side->number;
      face.rank = side++->rank;
    }
  }
}

void take_surface(Element& element, Face& face, const Side& side, const Tetrahedra& spec) {
  const Surface& given = spec.surfaces[side.surface];
  const auto reject = [&](std::string_view problem) {
    fail<InputError>("{}: {}, at {}", given.origin, problem, element.label().in_words());
  };
  if ((face.global_twin >= 0) != (given.kind == FaceKind::fault)) {
    reject(face.global_twin >= 0
               ? "this surface is no boundary: it lies inside the mesh"
               : "a fault needs elements on both sides, but this surface lies on the boundary");
  }
  if (side.overlapped >= 0) {
    reject(fmt::format("this surface overlaps {}", quote(spec.surfaces[side.overlapped].name)));
  }
  face.surface = side.surface;
  face.kind = given.kind;
}

/// Refuses a surface without triangles, or with some that are no faces.
void check_triangles(std::span<const Side> triangles, const std::vector<Index>& numbers,
                     const std::vector<Surface>& surfaces) {
  std::vector<int> has_faces(surfaces.size());
  std::vector<std::vector<Label>> astray(surfaces.size());
  for (std::size_t n = 0; n < triangles.size(); ++n) {
    has_faces[triangles[n].surface] = 1;
    if (triangles[n].number < 0) astray[triangles[n].surface].push_back({numbers[n], {}});
  }
  mpi::reduce(has_faces, MPI_MAX);
  for (std::size_t n = 0; n < surfaces.size(); ++n) {
    if (has_faces[n] == 0) fail<InputError>("{}: this surface has no faces", surfaces[n].origin);
    if (!mpi::any(!astray[n].empty())) continue;
    fail<InputError>(
        "{}: some of its triangles are no faces of tetrahedra: {}; is the surface embedded in "
        "a volume, and is that in a physical group?",
        surfaces[n].origin, Culprits(astray[n]).numbers_in_words());
  }
}

}  // namespace

void connect_and_name(std::vector<Element>& elements, const Tetrahedra& spec, const RawMesh& raw) {
  std::vector<Side> sides = sides_of(
      elements,
      [](const Element& element, int side) { return sorted_ids(element.corners_of_face(side)); },
      raw.triangles.size());
  const std::size_t faces = sides.size();
  const std::vector<int> surfaces = places_among(raw.surfaces, spec.surfaces, -1);
  std::vector<Index> numbers;
  for (const auto& triangle : raw.triangles) {
    if (triangle.name < 0 || surfaces[triangle.name] < 0) continue;
    sides.push_back({sorted_ids(raw.corners_of(triangle)), triangle.listing, -1,
                     surfaces[triangle.name], -1, true});
    numbers.push_back(triangle.number);
  }
  mpi::meet(sides, &Side::key, [&](std::span<Side*> alike) {
    const std::span paired = pair_faces(alike);
    for (Side* face : paired) name_face(*face, alike.subspan(paired.size()), spec.surfaces);
    for (Side* triangle : paired.empty() ? alike : std::span<Side*>()) triangle->number = -1;
  });
  take_twins(elements, sides);
  std::vector<Label> crowded;
  for (std::size_t n = 0; n < faces; ++n) {
    if (sides[n].is_third) crowded.push_back(elements[n / 4].label());
  }
  Culprits(crowded).refuse(spec.origin, "some tetrahedra have a face that two others have too");
  mpi::together([&] {
    for (std::size_t n = 0; n < faces; ++n) {
      if (sides[n].surface < 0) continue;
      take_surface(elements[n / 4], elements[n / 4].faces[n % 4], sides[n], spec);
    }
  });
  check_triangles(std::span(sides).subspan(faces), numbers, spec.surfaces);
}

void reconnect(std::vector<Element>& elements, FaceKey (*key_of)(const Element&, int)) {
  std::vector<Side> sides = sides_of(elements, key_of);
  mpi::meet(sides, &Side::key, [](std::span<Side*> alike) {
    for (Side* face : pair_faces(alike)) face->number = face->is_third ? -1 : face->number;
  });
  take_twins(elements, sides);
}

}  // namespace hugoniot::tetrahedra
