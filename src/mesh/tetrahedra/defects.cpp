#include "mesh/tetrahedra/defects.hpp"

#include "base/error.hpp"
#include "mesh/tetrahedra/locator.hpp"

namespace hugoniot::tetrahedra {
namespace {

constexpr std::string_view remedy_for_cracks =
    "Gmsh's BooleanFragments joins volumes; to keep them apart, set domain.cracks = true";

}  // namespace

void refuse_overlaps(const Mesh& mesh, const std::string& origin) {
  const auto normal = [&](int face) { return mesh.geometry(face / 4).scaled_normal(face % 4); };
  std::vector<Label> folded;
  for (const int element : mesh.own()) {
    for (int face = 4 * element; face < 4 * element + 4; ++face) {
      const int twin = mesh.face(face).twin;
      if (twin < face || dot(normal(face), normal(twin)) < 0) continue;
      folded.insert(folded.end(), {mesh[element].label(), mesh[twin / 4].label()});
    }
  }
  Culprits(folded).refuse(origin,
                          "some tetrahedra are turned inside out, and overlap their neighbours");
}

void refuse_pieces(const Mesh& mesh, const std::string& origin) {
  std::vector<Index> firsts(mesh.size());
  for (int element = 0; Index & first : firsts) first = mesh[element++].index;
  mesh.limit_jumps(firsts, [](const Face& /*face*/) { return 0; });
  Index pieces = 0;
  std::vector<Element> second;
  for (const int element : mesh.own()) {
    if (firsts[element] != mesh[element].index) continue;
    ++pieces;
    if (firsts[element] > 0 && second.empty()) second.push_back(mesh[element]);
  }
  second = mpi::all_gather(second);
  if (second.empty()) return;
  fail<InputError>(
      "{}: the mesh is in {} pieces that share no face, so no wave passes between them; the "
      "second has {}. {}",
      origin, mpi::reduced(pieces, MPI_SUM),
      std::ranges::min(second, {}, &Element::index).label().in_words(), remedy_for_cracks);
}

void refuse_cracks(const Mesh& mesh, const std::string& origin) {
  struct Question {
    Vector3 behind;
    Label asker;
    int rank;
  };
  const Locator locator(mesh);
  const std::vector<Locator::Box> bounds = mpi::all_gather(std::vector{locator.bounds()});
  std::vector<Question> questions;
  for (const int face : mesh.boundary()) {
    const auto [a, b, c] = mesh.corners_of_face(face);
    const Vector3 middle = 1.0 / 3 * (a.at + b.at + c.at);
    const Label label = mesh[face / 4].label();
    const Vector3 behind = middle + 1e-3 * (middle - label.near);
    for (int rank = 0; rank < mpi::size(); ++rank) {
      if (bounds[rank].has(behind)) questions.push_back({behind, label, rank});
    }
  }
  std::vector<Label> labels;
  for (const Question& question : mpi::deliver(std::move(questions), &Question::rank)) {
    if (!locator.find(question.behind).empty()) labels.push_back(question.asker);
  }
  const Culprits cracked(labels);
  if (!cracked.any()) return;
  fail<InputError>("{}: the mesh has a crack, which no wave passes, beside {}. {}", origin,
                   cracked.in_words(), remedy_for_cracks);
}

}  // namespace hugoniot::tetrahedra
