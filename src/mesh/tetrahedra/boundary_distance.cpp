#include "mesh/tetrahedra/boundary_distance.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// Returns the point of a triangle that is nearest to the origin.
Vector3 nearest_in(const std::array<Vector3, 3>& corners) {
  const Vector3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  Vector3 nearest = corners[0];
  bool is_above = true;
  for (int n = 0; n < 3; ++n) {
    const Vector3 edge = corners[(n + 1) % 3] - corners[n];
    is_above = is_above && dot(cross(corners[n], edge), normal) >= 0;
    const double along = std::clamp(-dot(corners[n], edge) / dot(edge, edge), 0.0, 1.0);
    nearest = std::ranges::min(nearest, corners[n] + along * edge, {}, norm);
  }
  return is_above ? dot(corners[0], normal) / dot(normal, normal) * normal : nearest;
}

}  // namespace

std::vector<BoundaryDistance::Triangle> BoundaryDistance::triangles_of(
    const Mesh& mesh, const std::vector<int>& faces) {
  std::vector<Triangle> triangles;
  for (const int face : faces) {
    const auto [a, b, c] = mesh.corners_of_face(face);
    triangles.push_back({{a.at, b.at, c.at}, face});
  }
  return triangles;
}

BoundaryDistance::BoundaryDistance(std::vector<Triangle> triangles)
    : triangles_(std::move(triangles)), spheres_(4 * triangles_.size()) {
  if (!triangles_.empty()) build(1, triangles_);
}

void BoundaryDistance::build(std::size_t node, std::span<Triangle> own) {
  Sphere& sphere = spheres_[node];
  for (const Triangle& triangle : own) {
    sphere.centre = sphere.centre + 1 / static_cast<double>(own.size()) * triangle.corners[0];
  }
  Vector3 farthest{};
  for (const Triangle& triangle : own) {
    for (const Vector3& corner : triangle.corners) {
      farthest = std::ranges::max(farthest, corner - sphere.centre, {}, norm);
    }
  }
  // With a margin for rounding, the result does not depend on the tree.
  sphere.radius = norm(farthest) * (1 + 1e-6);
  if (own.size() == 1) return;
  const std::size_t half = own.size() / 2;
  std::ranges::nth_element(own, own.subspan(half).begin(), {},
                           [&](const Triangle& each) { return dot(each.corners[0], farthest); });
  build(2 * node, own.first(half));
  build(2 * node + 1, own.subspan(half));
}

BoundaryDistance::Nearest BoundaryDistance::search(std::size_t node, std::span<const Triangle> own,
                                                   const Vector3& x, Nearest best) const {
  const auto gap = [&](std::size_t n) { return norm(spheres_[n].centre - x) - spheres_[n].radius; };
  if (gap(node) >= best.distance) return best;
  if (own.size() == 1) {
    const auto& [a, b, c] = own[0].corners;
    const Vector3 way = nearest_in({a - x, b - x, c - x});
    const bool is_nearer = std::pair(norm(way), own[0].face) < std::pair(best.distance, best.face);
    return is_nearer ? Nearest{norm(way), x + way, own[0].face} : best;
  }
  const std::array halves{own.first(own.size() / 2), own.subspan(own.size() / 2)};
  const std::size_t nearer = gap(2 * node) <= gap(2 * node + 1) ? 0 : 1;
  best = search(2 * node + nearer, halves[nearer], x, best);
  return search(2 * node + 1 - nearer, halves[1 - nearer], x, best);
}

}  // namespace hugoniot::tetrahedra
