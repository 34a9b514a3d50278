#include "solid/fitted_shape.hpp"

#include "kernels/core/mesh.hpp"

namespace hugoniot::solid {
namespace {

/// The cells around a corner. They are numbered like children, and some may be outside the domain.
class Corner {
 public:
  /// Takes the cell's corner of that number, and finds the cells that the fluid joins to it there.
  Corner(const Staircase& staircase, const CellCoordinates& cell, int number)
      : dim_(staircase.domain().dim) {
    for (int n = 0; n < 1 << dim_; ++n) {
      CellCoordinates offset{};
      for (int axis = 0; axis < dim_; ++axis)
        offset[axis] = child_bit(number, axis) + child_bit(n, axis) - 1;
      if (const auto there = staircase.shifted(cell, offset)) centres_[n] = staircase.at(*there);
    }
    join(number ^ ((1 << dim_) - 1));
  }

  /// Returns how far the corner moves, in cells. All cells that share it get the same bits.
  Vector3 shift() const {
    Vector3 sum{};
    double count = 0;
    std::array<bool, 3> is_on_side{};
    for (int n = 0; n < 1 << dim_; ++n) {
      if (!is_joined_[n]) continue;
      const Staircase::Centre& centre = *centres_[n];
      for (int side = 0; side < 2 * dim_; ++side) {
        const bool is_inwards = side == inwards(n, side / 2);
        if (is_inwards && !centres_[n ^ 1 << side / 2] && centre.is_kept() &&
            !centre.is_blocked(side))
          is_on_side[side / 2] = true;
        if (is_inwards ? !centre.is_blocked(side) : centre.hits[side] >= Staircase::least_distance)
          continue;
        for (int axis = 0; axis < dim_; ++axis) sum[axis] += child_bit(n, axis) - 0.5;
        sum[side / 2] += outwards(side) * centre.hits[side];
        ++count;
      }
    }
    for (int axis = 0; axis < dim_; ++axis)
      sum[axis] = count == 0 || is_on_side[axis] ? 0 : sum[axis] / count;
    return sum;
  }

 private:
  /// Returns the side of cell n that faces the other cells.
  static int inwards(int n, int axis) { return side_of(axis, child_bit(n, axis) == 0); }

  void join(int n) {
    if (is_joined_[n] || !centres_[n]) return;
    is_joined_[n] = true;
    for (int axis = 0; axis < dim_; ++axis) {
      if (!centres_[n]->is_blocked(inwards(n, axis))) join(n ^ 1 << axis);
    }
  }

  int dim_;
  std::array<std::optional<Staircase::Centre>, 8> centres_;
  std::array<bool, 8> is_joined_{};
};

CellShape::Face face_in_2d(const std::array<Vector3, 8>& corners, int side) {
  const int first = side % 2 << side / 2;
  const Vector3& from = corners[first];
  const Vector3& to = corners[first + (2 >> side / 2)];
  const double sign = outwards(side) * (side / 2 == 0 ? 1 : -1);
  return {{sign * (to[1] - from[1]), sign * (from[0] - to[0]), 0}, 0.5 * (from + to)};
}

/// The face may be warped, so it is taken as four triangles around its middle.
CellShape::Face face_in_3d(const std::array<Vector3, 8>& corners, int side) {
  const int first = side % 2 << side / 2;
  const int u = 1 << (side / 2 + 1) % 3;
  const int v = 1 << (side / 2 + 2) % 3;
  const std::array ring{corners[first], corners[first + u], corners[first + u + v],
                        corners[first + v]};
  const Vector3 middle = 0.25 * ((ring[0] + ring[2]) + (ring[1] + ring[3]));
  const Vector3 area = 0.5 * cross(ring[2] - ring[0], ring[3] - ring[1]);
  Vector3 moment{};
  double sum = 0;
  for (int n = 0; n < 4; ++n) {
    const Vector3 from = ring[n] - middle;
    const Vector3 to = ring[(n + 1) % 4] - middle;
    const double weight = std::abs(dot(cross(from, to), area));
    moment = moment + weight / 3 * (from + to);
    sum += weight;
  }
  return {outwards(side) * area, sum > 0 ? middle + 1 / sum * moment : middle};
}

}  // namespace

CellShape shape_of(const Staircase& staircase, const CellCoordinates& cell) {
  const int dim = staircase.domain().dim;
  CellShape shape;
  std::array<Vector3, 8> corners{};
  for (int n = 0; n < 1 << dim; ++n) {
    corners[n] = Corner(staircase, cell, n).shift();
    shape.is_regular &= dot(corners[n], corners[n]) == 0;
    for (int axis = 0; axis < dim; ++axis) corners[n][axis] += child_bit(n, axis) - 0.5;
  }
  shape.volume = 0;
  for (int side = 0; side < 2 * dim; ++side) {
    const auto& [area, centre] = shape.faces[side] =
        dim == 2 ? face_in_2d(corners, side) : face_in_3d(corners, side);
    const double pyramid = dot(area, centre) / dim;
    shape.volume += pyramid;
    shape.centroid = shape.centroid + pyramid * dim / (dim + 1) * centre;
  }
  shape.centroid = shape.volume > 0.1 ? 1 / shape.volume * shape.centroid : Vector3{};
  return shape;
}

}  // namespace hugoniot::solid
