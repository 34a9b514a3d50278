#include "mesh/tetrahedra/locator.hpp"

#include <numeric>

namespace hugoniot::tetrahedra {
namespace {

constexpr int leaf_size = 8;
/// The tolerance within which a point touches an element, in reference coordinates.
constexpr double touching = 1e-9;

}  // namespace

void Locator::Box::add(const Vector3& x) {
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], x[axis]);
    high[axis] = std::max(high[axis], x[axis]);
  }
}

bool Locator::Box::has(const Vector3& x) const {
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = 4 * touching * (high[axis] - low[axis]);
    if (x[axis] < low[axis] - margin || x[axis] > high[axis] + margin) return false;
  }
  return true;
}

Locator::Locator(const Mesh& mesh)
    : mesh_(mesh), order_(mesh.own()), boxes_(4 * (order_.size() / leaf_size + 1)) {
  std::vector<Vector3> centres(mesh.size());
  for (const int element : order_) centres[element] = mesh.geometry(element).centre();
  build(1, 0, static_cast<int>(order_.size()), centres);
}

Locator::Box Locator::build(int node, int first, int end, const std::vector<Vector3>& centres) {
  Box box;
  if (end - first <= leaf_size) {
    for (int n = first; n < end; ++n) {
      for (const Vertex& corner : mesh_[order_[n]].corners) box.add(corner.at);
    }
    return boxes_[node] = box;
  }
  for (int n = first; n < end; ++n) box.add(centres[order_[n]]);
  const Vector3 extent = box.high - box.low;
  const auto axis = static_cast<int>(std::ranges::max_element(extent.values) - extent.values);
  const int middle = std::midpoint(first, end);
  std::nth_element(order_.begin() + first, order_.begin() + middle, order_.begin() + end,
                   [&](int a, int b) {
                     return std::pair(centres[a][axis], a) < std::pair(centres[b][axis], b);
                   });
  for (const Box& half :
       {build(2 * node, first, middle, centres), build(2 * node + 1, middle, end, centres)}) {
    box.add(half.low);
    box.add(half.high);
  }
  return boxes_[node] = box;
}

void Locator::search(int node, int first, int end, const Vector3& x,
                     std::vector<Spot>& found) const {
  if (!boxes_[node].has(x)) return;
  if (end - first > leaf_size) {
    search(2 * node, first, std::midpoint(first, end), x, found);
    search(2 * node + 1, std::midpoint(first, end), end, x, found);
    return;
  }
  for (int n = first; n < end; ++n) {
    const Vector3 at = mesh_.geometry(order_[n]).reference_of(x);
    if (std::min({at[0], at[1], at[2], 1 - at[0] - at[1] - at[2]}) >= -touching) {
      found.push_back({order_[n], at});
    }
  }
}

std::vector<Spot> Locator::find(const Vector3& x) const {
  std::vector<Spot> found;
  search(1, 0, static_cast<int>(order_.size()), x, found);
  std::ranges::sort(found, {}, &Spot::element);
  return found;
}

}  // namespace hugoniot::tetrahedra
