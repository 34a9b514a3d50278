#include "methods/ader_tet/touches.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "mesh/tetrahedra/boundary_distance.hpp"
#include "methods/ader_tet/model.hpp"

namespace hugoniot::seismic {
namespace {

using tetrahedra::BoundaryDistance;

struct Found {
  Touch touch;
  std::size_t point;
  Index index;
  int rank;

  Touch on_this_rank() const {
    Touch seen = touch;
    if (rank != mpi::rank()) seen.spot.element = -1;
    return seen;
  }
};

Found found_at(const Model& model, const Spot& spot, const Vector3& x, std::size_t point) {
  const tetrahedra::Element& element = model.mesh[spot.element];
  return {{spot, x, element.medium, model.media[spot.element]}, point, element.index, element.rank};
}

Touch moved_inside(const Model& model, const BoundaryDistance& boundary, const Vector3& x,
                   const std::string& what) {
  struct Candidate {
    Found found{};
    double distance = HUGE_VAL;
    double size = 0;
  } own;
  if (const auto [distance, point, face] = boundary.nearest_to(x); face >= 0) {
    const tetrahedra::Geometry geometry = model.mesh.geometry(face / 4);
    own = {found_at(model, {face / 4, geometry.reference_of(point)}, point, 0), distance,
           geometry.longest_edge()};
  }
  const Candidate nearest = mpi::least(
      own, [](const Candidate& each) { return std::pair(each.distance, each.found.index); });
  const std::string outside = fmt::format("{} at {} lies {:.3g} outside the mesh", what,
                                          tetrahedra::place_in_words(x), nearest.distance);
  const std::string inside = tetrahedra::place_in_words(nearest.found.touch.at);
  // Flat faces miss a curved surface by less.
  if (nearest.distance > nearest.size / 4) {
    fail<InputError>("{}, whose nearest point is {}", outside, inside);
  }
  inform(fmt::format("{}, and is moved to {}", outside, inside));
  return nearest.found.on_this_rank();
}

}  // namespace

std::vector<std::vector<Touch>> find_touches(const Model& model, const std::vector<Vector3>& points,
                                             const std::function<std::string(std::size_t)>& what) {
  std::vector<Found> all;
  for (std::size_t n = 0; n < points.size(); ++n) {
    for (const Spot& spot : model.locator.find(points[n])) {
      all.push_back(found_at(model, spot, points[n], n));
    }
  }
  all = mpi::all_gather(all);
  std::ranges::sort(all, {}, &Found::index);
  std::vector<std::vector<Touch>> touches(points.size());
  for (const Found& found : all) touches[found.point].push_back(found.on_this_rank());
  if (std::ranges::none_of(touches, std::ranges::empty)) return touches;
  const BoundaryDistance boundary(
      BoundaryDistance::triangles_of(model.mesh, model.mesh.boundary()));
  for (std::size_t n = 0; n < points.size(); ++n) {
    if (touches[n].empty()) touches[n] = {moved_inside(model, boundary, points[n], what(n))};
  }
  return touches;
}

}  // namespace hugoniot::seismic
