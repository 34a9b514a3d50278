#include "mesh/tetrahedra/mesh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <numeric>
#include <span>

#include "base/error.hpp"
#include "base/log.hpp"
#include "mesh/tetrahedra/box_mesher.hpp"
#include "mesh/tetrahedra/locator.hpp"
#include "mesh/tetrahedra/periodic.hpp"

namespace hugoniot::tetrahedra {
namespace {

constexpr std::string_view remedy_for_cracks =
    "Gmsh's BooleanFragments joins volumes; to keep them apart, set domain.cracks = true";

std::string numbers_in_words(std::vector<std::int64_t> numbers) {
  constexpr std::size_t most_shown = 10;
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  return fmt::format(
      "{} element{} ({}{})", numbers.size(), numbers.size() == 1 ? "" : "s",
      fmt::join(std::span(numbers).first(std::min(numbers.size(), most_shown)), ", "),
      numbers.size() > most_shown ? ", ..." : "");
}

template <std::size_t Size>
std::array<int, Size> sorted(std::array<int, Size> vertices) {
  std::ranges::sort(vertices);
  return vertices;
}

/// Returns, for each of the mesh's names, the index of the thing with that name, or `otherwise`.
std::vector<int> places_among(const Names& names, const auto& things, int otherwise) {
  std::vector<int> places;
  for (const std::string& name : names) {
    const auto found =
        std::ranges::find_if(things, [&](const auto& thing) { return thing.name == name; });
    places.push_back(found == things.end() ? otherwise : static_cast<int>(found - things.begin()));
  }
  return places;
}

class MeshBuilder {
 public:
  MeshBuilder(const Tetrahedra& spec, const RawMesh& raw)
      : spec_(spec), raw_(raw), mesh_{raw.points, {}} {}

  Mesh build(const Domain& box) && {
    add_elements();
    check_shapes();
    connect();
    join_periodic_faces(mesh_, box, spec_.boundary_origin);
    check_overlaps();
    if (spec_.file && !spec_.has_cracks) {
      refuse_pieces();
      refuse_cracks();
    }
    return std::move(mesh_);
  }

 private:
  /// A face's vertices and its number.
  using ListedFace = std::pair<std::array<int, 3>, int>;

  void refuse(const std::vector<int>& elements, std::string_view problem) const {
    if (!elements.empty()) {
      fail<InputError>("{}: {}: {}", spec_.origin, problem, mesh_.in_words(elements));
    }
  }

  /// Adds each tetrahedron once, where it is first listed.
  void add_elements() {
    const std::vector<int> media = places_among(raw_.volumes, spec_.media, 0);
    std::vector<std::pair<std::array<int, 4>, int>> listed;
    listed.reserve(raw_.tetrahedra.size());
    for (int n = 0; const auto& given : raw_.tetrahedra) {
      listed.emplace_back(sorted(given.vertices), n++);
    }
    std::ranges::sort(listed);
    std::vector<int> first_listing(listed.size());
    for (std::size_t n = 0; n < listed.size(); ++n) {
      const bool repeats = n > 0 && listed[n].first == listed[n - 1].first;
      first_listing[listed[n].second] =
          repeats ? first_listing[listed[n - 1].second] : listed[n].second;
    }
    std::vector<int> element_of(listed.size());
    for (int n = 0; const auto& [vertices, name, number] : raw_.tetrahedra) {
      element_of[n] = first_listing[n] == n ? mesh_.size() : element_of[first_listing[n]];
      if (first_listing[n] == n) mesh_.elements.push_back({vertices, {}, 0, number});
      if (name >= 0 && media[name] > 0) set_medium(element_of[n], media[name]);
      ++n;
    }
  }

  void set_medium(int element, int medium) {
    int& own = mesh_.elements[element].medium;
    if (own != 0 && own != medium) {
      fail<InputError>("{}: {} also has fields, and both have {}", spec_.media[medium].origin,
                       quote(spec_.media[own].name), mesh_.in_words(element));
    }
    own = medium;
  }

  void check_shapes() {
    std::vector<int> flat;
    std::vector<int> inverted;
    for (int element = 0; element < mesh_.size(); ++element) {
      const Geometry geometry = mesh_.geometry(element);
      if (geometry.volume() <= 1e-12 * std::pow(geometry.longest_edge(), 3)) {
        flat.push_back(element);
      }
      if (geometry.signed_volume() < 0) inverted.push_back(element);
      std::ranges::sort(mesh_.elements[element].vertices);
    }
    refuse(flat, "some tetrahedra have no volume");
    if (spec_.file && !inverted.empty()) {
      inform(fmt::format("{}: mended the inverted order of the nodes of {}", spec_.origin,
                         mesh_.in_words(inverted)));
    }
    if (!raw_.curved.empty() && !spec_.straightens) {
      fail<InputError>(
          "{}: elements are straight, which would change the shape of {}; mesh at order 1, or set "
          "domain.straighten = true",
          spec_.origin, numbers_in_words(raw_.curved));
    }
  }

  void connect() {
    std::vector<ListedFace> faces;
    faces.reserve(std::size_t{4} * mesh_.size());
    for (int face = 0; face < 4 * mesh_.size(); ++face) {
      faces.emplace_back(mesh_.vertices_of_face(face), face);
    }
    std::ranges::sort(faces);
    std::vector<int> crowded;
    for (std::size_t n = 1; n < faces.size(); ++n) {
      if (faces[n].first != faces[n - 1].first) continue;
      if (mesh_.face(faces[n - 1].second).twin >= 0) crowded.push_back(faces[n].second / 4);
      mesh_.face(faces[n].second).twin = faces[n - 1].second;
      mesh_.face(faces[n - 1].second).twin = faces[n].second;
    }
    refuse(crowded, "some tetrahedra have a face that two others have too");
    name_faces(faces);
    close_boundary();
  }

  void name_faces(const std::vector<ListedFace>& faces) {
    const std::vector<int> surfaces = places_among(raw_.surfaces, spec_.surfaces, -1);
    std::vector<std::vector<std::int64_t>> astray(spec_.surfaces.size());
    std::vector<bool> has_faces(spec_.surfaces.size());
    for (const auto& [vertices, name, number] : raw_.triangles) {
      if (name < 0 || surfaces[name] < 0) continue;
      const auto found = std::ranges::equal_range(faces, sorted(vertices), {}, &ListedFace::first);
      if (found.empty()) astray[surfaces[name]].push_back(number);
      for (const ListedFace& face : found) set_surface(face.second, surfaces[name]);
      has_faces[surfaces[name]] = true;
    }
    for (std::size_t n = 0; n < astray.size(); ++n) {
      if (!has_faces[n]) {
        fail<InputError>("{}: this surface has no faces", spec_.surfaces[n].origin);
      }
      if (astray[n].empty()) continue;
      fail<InputError>(
          "{}: some of its triangles are no faces of tetrahedra: {}; is the surface embedded in "
          "a volume, and is that in a physical group?",
          spec_.surfaces[n].origin, numbers_in_words(astray[n]));
    }
  }

  void set_surface(int number, int surface) {
    Face& face = mesh_.face(number);
    const Surface& given = spec_.surfaces[surface];
    const auto reject = [&](std::string_view problem) {
      fail<InputError>("{}: {}, at {}", given.origin, problem, mesh_.in_words(number / 4));
    };
    if ((face.twin >= 0) != (given.kind == FaceKind::fault)) {
      reject(face.twin >= 0
                 ? "this surface is no boundary: it lies inside the mesh"
                 : "a fault needs elements on both sides, but this surface lies on the boundary");
    }
    if (face.surface >= 0 &&
        (face.kind != given.kind || spec_.surfaces[face.surface].fault != given.fault)) {
      reject(fmt::format("this surface overlaps {}", quote(spec_.surfaces[face.surface].name)));
    }
    face = {face.twin, surface, given.kind};
  }

  void close_boundary() {
    std::vector<int> unnamed;
    for (int number = 0; number < 4 * mesh_.size(); ++number) {
      Face& face = mesh_.face(number);
      if (face.twin >= 0 || face.surface >= 0) continue;
      unnamed.push_back(number / 4);
      face.kind = spec_.all.value_or(FaceKind::inner);
    }
    if (unnamed.empty() || (spec_.all && !spec_.file)) return;
    const std::string faces =
        fmt::format("{} faces on the boundary have no name that is listed there", unnamed.size());
    if (!spec_.all) {
      fail<InputError>("{}: {}, so it needs 'all'; they are of {}", spec_.boundary_origin, faces,
                       mesh_.in_words(unnamed));
    }
    inform(fmt::format("{}: {}, and take 'all'; they are of {}", spec_.boundary_origin, faces,
                       mesh_.in_words(unnamed)));
  }

  void check_overlaps() const {
    std::vector<int> folded;
    for (int face = 0; face < 4 * mesh_.size(); ++face) {
      const int twin = mesh_.face(face).twin;
      if (twin < face) continue;
      if (dot(mesh_.geometry(face / 4).scaled_normal(face % 4),
              mesh_.geometry(twin / 4).scaled_normal(twin % 4)) < 0) {
        continue;
      }
      folded.insert(folded.end(), {face / 4, twin / 4});
    }
    refuse(folded, "some tetrahedra are turned inside out, and overlap their neighbours");
  }

  /// Refuses a disconnected mesh. Volumes that a mesher has not fused may touch, yet pass no wave.
  void refuse_pieces() const {
    std::vector<bool> is_reached(mesh_.size());
    std::vector<int> starts;
    for (int start = 0; start < mesh_.size(); ++start) {
      if (is_reached[start]) continue;
      starts.push_back(start);
      for (std::vector open{start}; !open.empty();) {
        const int element = open.back();
        open.pop_back();
        is_reached[element] = true;
        for (const Face& face : mesh_.elements[element].faces) {
          if (face.twin >= 0 && !is_reached[face.neighbour()]) open.push_back(face.neighbour());
        }
      }
    }
    if (starts.size() == 1) return;
    fail<InputError>(
        "{}: the mesh is in {} pieces that share no face, so no wave passes between them; the "
        "second has {}. {}",
        spec_.origin, starts.size(), mesh_.in_words(starts[1]), remedy_for_cracks);
  }

  /// Refuses cracks, which are boundary faces that have another element right behind them.
  void refuse_cracks() const {
    const Locator locator(mesh_);
    std::vector<int> cracked;
    for (int face = 0; face < 4 * mesh_.size(); ++face) {
      if (mesh_.face(face).twin >= 0) continue;
      const auto [a, b, c] = mesh_.vertices_of_face(face);
      const Vector3 middle = 1.0 / 3 * (mesh_.points[a] + mesh_.points[b] + mesh_.points[c]);
      const Vector3 behind = middle + 1e-3 * (middle - mesh_.geometry(face / 4).centre());
      if (!locator.find(behind).empty()) cracked.push_back(face / 4);
    }
    if (cracked.empty()) return;
    fail<InputError>("{}: the mesh has a crack, which no wave passes, beside {}. {}", spec_.origin,
                     mesh_.in_words(cracked), remedy_for_cracks);
  }

  const Tetrahedra& spec_;
  const RawMesh& raw_;
  Mesh mesh_;
};

}  // namespace

std::array<int, 3> Mesh::vertices_of_face(int number) const {
  const auto [a, b, c] = face_corners[number % 4];
  const std::array<int, 4>& all = elements[number / 4].vertices;
  return {all[a], all[b], all[c]};
}

std::string Mesh::in_words(const std::vector<int>& some) const {
  std::vector<std::int64_t> numbers;
  numbers.reserve(some.size());
  for (const int element : some) numbers.push_back(elements[element].number);
  const int first = some[std::ranges::min_element(numbers) - numbers.begin()];
  return fmt::format("{}, {}near {}", numbers_in_words(numbers),
                     some.size() > 1 ? "the first " : "", place_in_words(geometry(first).centre()));
}

std::string Mesh::in_words(int element) const {
  return fmt::format("element {}, near {}", elements[element].number,
                     place_in_words(geometry(element).centre()));
}

std::uint64_t Mesh::hash() const {
  XXH64_hash_t hash = 0;
  for (const Element& element : elements) {
    const auto [a, b, c, d] = element.vertices;
    const std::array corners{points[a], points[b], points[c], points[d]};
    hash = XXH3_64bits_withSeed(corners.data(), sizeof(corners), hash);
  }
  return hash;
}

Mesh make_mesh(const Case& spec) {
  const Tetrahedra& given = *spec.tetrahedra;
  return given.file ? MeshBuilder(given, *given.file).build(spec.domain)
                    : MeshBuilder(given, mesh_box(spec)).build(spec.domain);
}

std::string place_in_words(const Vector3& x) {
  return fmt::format("x = {:.8g}, y = {:.8g}, z = {:.8g}", x[0], x[1], x[2]);
}

}  // namespace hugoniot::tetrahedra
