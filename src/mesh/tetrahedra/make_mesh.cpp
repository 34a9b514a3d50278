#include "mesh/tetrahedra/make_mesh.hpp"

#include <fmt/format.h>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/rendezvous.hpp"
#include "mesh/tetrahedra/box_mesher.hpp"
#include "mesh/tetrahedra/connect.hpp"
#include "mesh/tetrahedra/defects.hpp"
#include "mesh/tetrahedra/partition.hpp"
#include "mesh/tetrahedra/periodic.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// A listing of a tetrahedron, which a file repeats for each of its physical groups.
struct Listing {
  std::array<Index, 4> ids;
  Index order;
  int medium;
  /// A second medium that claims the tetrahedron, or 0.
  int rival = 0;
  bool is_first = false;
};

/// Marks the first listing of each tetrahedron, and gives it the medium that any of them has.
std::vector<Listing> merge_listings(const Tetrahedra& spec, const RawMesh& raw) {
  const std::vector<int> media = places_among(raw.volumes, spec.media, 0);
  std::vector<Listing> listings;
  listings.reserve(raw.tetrahedra.size());
  for (const auto& given : raw.tetrahedra) {
    listings.push_back(
        {sorted_ids(raw.corners_of(given)), given.listing, given.name < 0 ? 0 : media[given.name]});
  }
  mpi::meet(listings, &Listing::ids, [](std::span<Listing*> alike) {
    std::ranges::sort(alike, {}, &Listing::order);
    Listing& first = *alike[0];
    first.is_first = true;
    for (const Listing* other : alike) {
      if (first.medium == 0) first.medium = other->medium;
      if (first.rival == 0 && other->medium != first.medium) first.rival = other->medium;
    }
  });
  return listings;
}

/// Returns the elements with their corners as they are given, and without neighbours.
std::vector<Element> list_elements(const Tetrahedra& spec, const RawMesh& raw) {
  const std::vector<Listing> listings = merge_listings(spec, raw);
  std::vector<Element> elements;
  elements.reserve(listings.size());
  std::vector<Index> orders;
  mpi::together([&] {
    for (auto listing = listings.begin(); const auto& given : raw.tetrahedra) {
      const auto& [ids, order, medium, rival, is_first] = *listing++;
      if (!is_first) continue;
      elements.push_back({raw.corners_of(given), {}, 0, given.number, medium, 0});
      orders.push_back(order);
      if (rival == 0) continue;
      fail<InputError>("{}: {} also has fields, and both have {}", spec.media[rival].origin,
                       quote(spec.media[medium].name), elements.back().label().in_words());
    }
  });
  const mpi::Numbering numbering(std::move(orders));
  for (auto index = numbering.places.begin(); Element & element : elements) {
    element.index = *index++;
  }
  return elements;
}

void check_shapes(const Tetrahedra& spec, const RawMesh& raw,
                  const std::vector<Element>& elements) {
  std::vector<Label> flat;
  std::vector<Label> inverted;
  for (const Element& element : elements) {
    const Geometry geometry = element.geometry();
    if (geometry.volume() <= 1e-12 * std::pow(geometry.longest_edge(), 3)) {
      flat.push_back(element.label());
    }
    if (spec.file && geometry.signed_volume() < 0) inverted.push_back(element.label());
  }
  Culprits(flat).refuse(spec.origin, "some tetrahedra have no volume");
  if (const Culprits mended(inverted); mended.any()) {
    inform(fmt::format("{}: mended the inverted order of the nodes of {}", spec.origin,
                       mended.in_words()));
  }
  std::vector<Label> curved;
  curved.reserve(raw.curved.size());
  for (const auto& simplex : raw.curved) curved.push_back({simplex.number, {}});
  if (const Culprits changed(curved); changed.any() && !spec.straightens) {
    fail<InputError>(
        "{}: elements are straight, which would change the shape of {}; mesh at order 1, or set "
        "domain.straighten = true",
        spec.origin, changed.numbers_in_words());
  }
}

/// Gives the kind `all` to the faces on the boundary that have no name.
void close_boundary(const Tetrahedra& spec, std::vector<Element>& elements) {
  std::vector<Label> labels;
  for (Element& element : elements) {
    for (Face& face : element.faces) {
      if (face.global_twin >= 0 || face.surface >= 0) continue;
      labels.push_back(element.label());
      face.kind = spec.all.value_or(FaceKind::inner);
    }
  }
  const Culprits unnamed(labels);
  if (!unnamed.any() || (spec.all && !spec.file)) return;
  const std::string faces =
      fmt::format("{} faces on the boundary have no name that is listed there",
                  mpi::reduced<Index>(std::ssize(labels), MPI_SUM));
  if (!spec.all) {
    fail<InputError>("{}: {}, so it needs 'all'; they are of {}", spec.boundary_origin, faces,
                     unnamed.in_words());
  }
  inform(fmt::format("{}: {}, and take 'all'; they are of {}", spec.boundary_origin, faces,
                     unnamed.in_words()));
}

Mesh make_from(const Case& spec, const RawMesh& raw) {
  const Tetrahedra& given = *spec.tetrahedra;
  std::vector<Element> elements = list_elements(given, raw);
  check_shapes(given, raw, elements);
  for (Element& element : elements) std::ranges::sort(element.corners, {}, &Vertex::id);
  elements = spread_in_space(std::move(elements), spec.domain);
  connect_and_name(elements, given, raw);
  close_boundary(given, elements);
  join_periodic_faces(elements, spec.domain, given.boundary_origin);
  Mesh mesh(std::move(elements));
  refuse_overlaps(mesh, given.origin);
  if (given.file && !given.has_cracks) {
    refuse_pieces(mesh, given.origin);
    refuse_cracks(mesh, given.origin);
  }
  return mesh;
}

}  // namespace

Mesh make_mesh(const Case& spec) {
  const Tetrahedra& given = *spec.tetrahedra;
  return given.file ? make_from(spec, *given.file) : make_from(spec, mesh_box(spec));
}

}  // namespace hugoniot::tetrahedra
