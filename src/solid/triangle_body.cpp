// A solid within a closed surface of triangles, which a bounding volume hierarchy sorts by place.
#include <algorithm>

#include "base/present.hpp"
#include "solid/body.hpp"

namespace hugoniot::solid {
namespace {

using Box = std::array<Range, 3>;

Box box_of(std::span<const Triangle> triangles) {
  Box box;
  box.fill({HUGE_VAL, -HUGE_VAL});
  for (const Triangle& triangle : triangles) {
    for (const Position& corner : triangle) {
      for (int axis = 0; axis < 3; ++axis) box[axis] = box[axis].joined(Range::of(corner[axis]));
    }
  }
  return box;
}

bool overlap(const Box& a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a[axis].lower > b[axis].upper || b[axis].lower > a[axis].upper) return false;
  }
  return true;
}

Vector3 normal_of(const Triangle& triangle) {
  const Vector3 first = as_vector(triangle[0]);
  return cross(as_vector(triangle[1]) - first, as_vector(triangle[2]) - first);
}

bool plane_meets(const Triangle& triangle, const Box& box) {
  const Vector3 normal = normal_of(triangle);
  double height = 0;
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    height += normal[axis] * (box[axis].at(0.5) - triangle[0][axis]);
    reach += std::abs(normal[axis]) * box[axis].width() / 2;
  }
  return std::abs(height) <= reach;
}

struct Crossing {
  double coordinate;
  /// 1 or -1, by which way the triangle faces.
  int turn;
};

/// Returns where the line through the point along the axis crosses the triangle. Two triangles get
/// the same bits for their edge, and a line that meets it is nudged, so it crosses just one.
std::optional<Crossing> crossing_of(const Triangle& triangle, const Position& point, int axis) {
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  int turns = 0;
  double sum = 0;
  double moment = 0;
  for (int n = 0; n < 3; ++n) {
    const auto& [p, q] = std::minmax(triangle[(n + 1) % 3], triangle[(n + 2) % 3]);
    const int way = &p == &triangle[(n + 1) % 3] ? 1 : -1;
    const double area = (q[u] - p[u]) * (point[v] - p[v]) - (q[v] - p[v]) * (point[u] - p[u]);
    const double side = area != 0 ? area : p[v] != q[v] ? p[v] - q[v] : q[u] - p[u];
    turns += side > 0 ? way : side < 0 ? -way : 0;
    sum += way * area;
    moment += way * area * (triangle[n][axis] - triangle[0][axis]);
  }
  if (std::abs(turns) < 3) return std::nullopt;
  return Crossing{triangle[0][axis] + (sum != 0 ? moment / sum : 0), turns / 3};
}

class TriangleBody : public Body {
 public:
  explicit TriangleBody(const Solid& solid)
      : triangles_(solid.surface->triangles),
        is_oriented_(solid.surface->is_oriented),
        holds_fluid_(solid.holds_fluid) {
    build(0, triangles_);
  }

  bool contains(const Position& point) override {
    int winding = 0;
    along(point, 0, HUGE_VAL, [&](const Crossing& crossing) { winding += crossing.turn; });
    return (is_oriented_ ? winding != 0 : winding % 2 != 0) != holds_fluid_;
  }

  bool may_cross(const Region& region) override {
    return any_in(region.x, 0, triangles_,
                  [&](const Triangle& triangle) { return plane_meets(triangle, region.x); });
  }

  std::optional<double> first_hit(const Position& from, int axis, double length) override {
    std::optional<double> first;
    along(from, axis, length, [&](const Crossing& crossing) {
      first = std::min(first.value_or(1), (crossing.coordinate - from[axis]) / length);
    });
    return first;
  }

  Vector3 normal_near(const Position& point, double gap) override {
    Box box;
    for (int axis = 0; axis < 3; ++axis) box[axis] = {point[axis] - 2 * gap, point[axis] + 2 * gap};
    Vector3 found{};
    double nearest = HUGE_VAL;
    any_in(box, 0, triangles_, [&](const Triangle& triangle) {
      const Vector3 normal = normal_of(triangle);
      const double height =
          std::abs(dot(normal, as_vector(point) - as_vector(triangle[0]))) / norm(normal);
      if (height < nearest) found = normal;
      nearest = std::min(nearest, height);
      return false;
    });
    return found;
  }

 private:
  static constexpr std::size_t leaf_size = 4;

  /// Node n has the children 2 n + 1 and 2 n + 2, with half of its triangles each.
  void build(std::size_t node, std::span<Triangle> own) {
    boxes_.resize(std::max(boxes_.size(), node + 1));
    boxes_[node] = box_of(own);
    if (own.size() <= leaf_size) return;
    // The spread of the first corners ignores the length of a prism.
    Box spread = box_of(own.first(0));
    for (const Triangle& triangle : own) {
      for (int axis = 0; axis < 3; ++axis) {
        spread[axis] = spread[axis].joined(Range::of(triangle[0][axis]));
      }
    }
    const auto axis = std::ranges::max_element(spread, {}, &Range::width) - spread.begin();
    std::ranges::nth_element(own, own.begin() + std::ssize(own) / 2, {},
                             [axis](const Triangle& each) { return each[0][axis]; });
    build(2 * node + 1, own.first(own.size() / 2));
    build(2 * node + 2, own.subspan(own.size() / 2));
  }

  bool any_in(const Box& box, std::size_t node, std::span<const Triangle> own,
              const auto& test) const {
    if (!overlap(box, boxes_[node])) return false;
    if (own.size() <= leaf_size) {
      return std::ranges::any_of(own, [&](const Triangle& each) {
        return overlap(box, box_of({&each, 1})) && test(each);
      });
    }
    return any_in(box, 2 * node + 1, own.first(own.size() / 2), test) ||
           any_in(box, 2 * node + 2, own.subspan(own.size() / 2), test);
  }

  /// Visits each crossing on a way along the axis.
  void along(const Position& from, int axis, double length, const auto& visit) const {
    Box box{Range::of(from[0]), Range::of(from[1]), Range::of(from[2])};
    box[axis] = box[axis].joined(Range::of(from[axis] + length));
    any_in(box, 0, triangles_, [&](const Triangle& triangle) {
      const auto found = crossing_of(triangle, from, axis);
      if (found && box[axis].has(found->coordinate)) visit(*found);
      return false;
    });
  }

  std::vector<Triangle> triangles_;
  std::vector<Box> boxes_;
  bool is_oriented_;
  bool holds_fluid_;
};

}  // namespace

std::unique_ptr<Body> body_of_triangles(const Case& spec) {
  return std::make_unique<TriangleBody>(present(spec.solid));
}

}  // namespace hugoniot::solid
