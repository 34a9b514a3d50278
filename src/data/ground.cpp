#include "data/ground.hpp"

#include "base/rendezvous.hpp"

namespace hugoniot {
namespace {

/// A face of a tetrahedron that is not vertical.
struct Slope {
  std::array<Index, 3> ids;
  /// The indices into the mesh's points, in the order of the ids.
  std::array<int, 3> vertices;
  bool looks_up;
};

std::vector<Slope> slopes_of(const RawMesh& mesh, int up) {
  std::vector<Slope> slopes;
  for (const auto& tetrahedron : mesh.tetrahedra) {
    std::array<int, 4> vertices = tetrahedron.vertices;
    std::ranges::sort(vertices, {}, [&](int vertex) { return mesh.points[vertex].id; });
    for (const int opposite : vertices) {
      std::array<int, 3> face{};
      std::ranges::remove_copy(vertices, face.begin(), opposite);
      const auto edge = [&](int to) { return mesh.points[to].at - mesh.points[face[0]].at; };
      const Vector3 normal = cross(edge(face[1]), edge(face[2]));
      if (std::abs(normal[2]) <= 1e-6 * norm(normal)) continue;
      const double outwards = dot(normal, edge(opposite)) > 0 ? -1 : 1;
      const auto id = [&](int k) { return mesh.points[face[k]].id; };
      slopes.push_back({{id(0), id(1), id(2)}, face, up * outwards * normal[2] > 0});
    }
  }
  return slopes;
}

/// Returns the faces of all ranks that look up, and have no element above them.
std::vector<std::array<Vector3, 3>> uncovered_faces(const RawMesh& mesh, int up) {
  std::vector<Slope> slopes = slopes_of(mesh, up);
  mpi::meet(slopes, &Slope::ids, [](std::span<Slope*> alike) {
    const bool is_uncovered = std::ranges::all_of(alike, &Slope::looks_up);
    for (Slope* each : alike) each->looks_up = is_uncovered && each == alike[0];
  });
  std::vector<std::array<Vector3, 3>> own;
  for (const auto& [ids, vertices, looks_up] : slopes) {
    const auto [a, b, c] = vertices;
    if (looks_up) own.push_back({mesh.points[a].at, mesh.points[b].at, mesh.points[c].at});
  }
  return mpi::all_gather(own);
}

}  // namespace

Ground::Ground(const RawMesh& mesh, int up) : Ground(uncovered_faces(mesh, up), up) {}

Ground::Ground(std::vector<Triangle> triangles, int up)
    : up_(up), triangles_(std::move(triangles)) {
  for (const Triangle& triangle : triangles_) {
    for (const Vector3& corner : triangle) {
      for (int axis = 0; axis < 2; ++axis) {
        lower_[axis] = std::min(lower_[axis], corner[axis]);
        upper_[axis] = std::max(upper_[axis], corner[axis]);
      }
    }
  }
  sort_into_bins();
}

void Ground::sort_into_bins() {
  bins_along_ = 1 + static_cast<int>(std::sqrt(triangles_.size()));
  bins_.resize(static_cast<std::size_t>(bins_along_) * bins_along_);
  for (int number = 0; const Triangle& triangle : triangles_) {
    const auto bins = [&](int axis) {
      return std::minmax({bin_along(axis, triangle[0][axis]), bin_along(axis, triangle[1][axis]),
                          bin_along(axis, triangle[2][axis])});
    };
    for (auto [j, last_j] = bins(1); j <= last_j; ++j) {
      for (auto [i, last_i] = bins(0); i <= last_i; ++i) {
        bins_[i + bins_along_ * j].push_back(number);
      }
    }
    ++number;
  }
}

int Ground::bin_along(int axis, double coordinate) const {
  const double share = (coordinate - lower_[axis]) / (upper_[axis] - lower_[axis]);
  return static_cast<int>(std::clamp(share * bins_along_, 0.0, bins_along_ - 1.0));
}

std::optional<double> Ground::z_at(double x, double y) const {
  constexpr double touching = 1e-9;
  std::optional<double> top;
  for (const int number : bins_[bin_along(0, x) + bins_along_ * bin_along(1, y)]) {
    const auto& [a, b, c] = triangles_[number];
    const Vector3 offset = Vector3{x, y, 0} - a;
    const double area = cross(b - a, c - a)[2];
    const double to_b = cross(offset, c - a)[2] / area;
    const double to_c = cross(b - a, offset)[2] / area;
    if (std::min({to_b, to_c, 1 - to_b - to_c}) < -touching) continue;
    const double z = a[2] + to_b * (b[2] - a[2]) + to_c * (c[2] - a[2]);
    if (!top || up_ * z > up_ * *top) top = z;
  }
  return top;
}

}  // namespace hugoniot
