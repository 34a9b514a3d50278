#include "solid/fitted_shape.hpp"

#include "base/present.hpp"
#include "kernels/core/mesh.hpp"

namespace hugoniot::solid {
namespace {

/// The cells around a corner. They are numbered like children, and some may be outside the domain.
class Corner {
 public:
  /// A corner's place, and the cells around it that the fluid joins.
  using Key = std::pair<CellCoordinates, std::array<bool, 8>>;

  /// Takes the cell's corner of that number, and finds the cells that the fluid joins to it there.
  Corner(const Staircase& staircase, const CellCoordinates& cell, int number)
      : dim_(staircase.domain().dim) {
    for (int n = 0; n < 1 << dim_; ++n) {
      CellCoordinates offset{};
      for (int axis = 0; axis < dim_; ++axis) {
        offset[axis] = child_bit(number, axis) + child_bit(n, axis) - 1;
      }
      if (const auto there = staircase.shifted(cell, offset)) centres_[n] = staircase.at(*there);
    }
    for (int axis = 0; axis < dim_; ++axis) {
      const Domain& domain = staircase.domain();
      place_[axis] = cell[axis] + child_bit(number, axis);
      if (domain.periodic[axis]) place_[axis] %= domain.finest_cells(axis);
    }
    join(number ^ ((1 << dim_) - 1));
    gather_hits();
  }

  bool moves() const { return !hits_.empty(); }
  const std::array<bool, 3>& is_on_side() const { return is_on_side_; }
  /// All cells that share the corner have the same key.
  Key key() const { return {place_, is_joined_}; }

  struct Move {
    /// In cells.
    Vector3 shift{};
    /// Whether it ends on an edge as sharp as a trailing edge.
    bool is_at_tip = false;
  };

  Move move(const Staircase& staircase) const {
    Vector3 mean{};
    for (const Hit& hit : hits_) mean = mean + 1.0 / static_cast<double>(hits_.size()) * hit.point;
    for (int axis = 0; axis < dim_; ++axis) mean[axis] = is_on_side_[axis] ? 0 : mean[axis];
    std::vector<Vector3> normals;
    double least_cosine = 1;
    for (const Hit& hit : hits_) {
      normals.push_back(staircase.normal_at(origin() + hit.point, hit.side));
      for (const Vector3& other : normals) {
        least_cosine = std::min(least_cosine, dot(normals.back(), other));
      }
    }
    return {least_cosine < 0.7 ? onto_edge(mean, normals) : onto_surface(staircase, mean),
            least_cosine < -0.5};
  }

 private:
  struct Hit {
    Vector3 point;
    int side;
  };

  Vector3 origin() const { return {1.0 * place_[0], 1.0 * place_[1], 1.0 * place_[2]}; }

  /// The mean of the hits lies off a curved surface by a varying amount, which would be a
  /// roughness.
  Vector3 onto_surface(const Staircase& staircase, Vector3 mean) const {
    std::array<int, 3> towards{};
    for (const Hit& hit : hits_) {
      towards[hit.side / 2] += is_on_side_[hit.side / 2] ? 0 : outwards(hit.side);
    }
    const auto steepest = static_cast<int>(
        std::ranges::max_element(towards, {}, [](int n) { return std::abs(n); }) - towards.begin());
    if (towards[steepest] == 0) return mean;
    mean[steepest] +=
        staircase.gap_to_surface(origin() + mean, side_of(steepest, towards[steepest] > 0), 0.45)
            .value_or(0);
    return mean;
  }

  /// Returns the point near the mean in which the tangent planes meet, as in dual contouring (Ju
  /// and others 2002). A bevelled trailing edge would act as a flap.
  Vector3 onto_edge(const Vector3& mean, std::vector<Vector3> normals) const {
    std::array<Vector3, 3> matrix{};
    Vector3 pull{};
    for (auto hit = hits_.begin(); Vector3 & normal : normals) {
      const double height = dot(normal, hit++->point - mean);
      for (int axis = 0; axis < 3; ++axis) normal[axis] = is_on_side_[axis] ? 0 : normal[axis];
      for (int axis = 0; axis < 3; ++axis) matrix[axis] = matrix[axis] + normal[axis] * normal;
      pull = pull + height * normal;
    }
    for (int axis = 0; axis < 3; ++axis) matrix[axis][axis] += 1e-3;
    const Vector3 way = solved(matrix, pull);
    return mean + 1 / std::max(norm(way), 1.0) * way;
  }

  /// Takes the hits between the cells, and the near ones of the cells that are not kept.
  void gather_hits() {
    for (int n = 0; n < 1 << dim_; ++n) {
      for (int side = 0; is_joined_[n] && side < 2 * dim_; ++side) {
        const Staircase::Centre& centre = present(centres_[n]);
        const bool is_inwards = side == inwards(n, side / 2);
        is_on_side_[side / 2] |= is_inwards && !centres_[n ^ 1 << side / 2] && centre.is_kept() &&
                                 !centre.is_blocked(side);
        if (is_inwards ? !centre.is_blocked(side)
                       : centre.hits[side] >= Staircase::least_distance) {
          continue;
        }
        Vector3& point = hits_.emplace_back(Hit{{}, side}).point;
        for (int axis = 0; axis < dim_; ++axis) point[axis] = child_bit(n, axis) - 0.5;
        point[side / 2] += outwards(side) * centre.hits[side];
      }
    }
  }

  /// Returns the side of cell n that faces the other cells.
  static int inwards(int n, int axis) { return side_of(axis, child_bit(n, axis) == 0); }

  void join(int n) {
    if (is_joined_[n] || !centres_[n]) return;
    is_joined_[n] = true;
    for (int axis = 0; axis < dim_; ++axis) {
      if (!present(centres_[n]).is_blocked(inwards(n, axis))) join(n ^ 1 << axis);
    }
  }

  int dim_;
  std::array<std::optional<Staircase::Centre>, 8> centres_;
  std::array<bool, 8> is_joined_{};
  CellCoordinates place_{};
  std::vector<Hit> hits_;
  /// For each axis, whether a face on the domain's boundary holds the corner.
  std::array<bool, 3> is_on_side_{};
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

CellShape shape_of(const std::array<Vector3, 8>& corners, int dim) {
  CellShape shape;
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

/// The corners of the cells at the surface, with their shifts.
class Net {
 public:
  explicit Net(const Staircase& staircase) : staircase_(staircase), dim_(staircase.domain().dim) {
    ByCell<bool> is_seen;
    for (const CellCoordinates& on_rim : staircase.rim()) {
      for_offsets(dim_, 1, [&](const CellCoordinates& offset) {
        const auto cell = staircase.shifted(on_rim, offset);
        if (cell && is_seen.try_emplace(*cell).second && staircase.at(*cell).is_kept() &&
            touches_surface(*cell)) {
          add(*cell);
        }
      });
    }
    for (const Cell& cell : cells_) close_steps_at_tips(cell);
  }

  ByCell<CellShape> shapes() const {
    ByCell<CellShape> all;
    for (const Cell& cell : cells_) {
      std::array<Vector3, 8> corners{};
      for (int n = 0; n < 1 << dim_; ++n) {
        corners[n] = nodes_[cell.nodes[n]].shift;
        for (int axis = 0; axis < dim_; ++axis) corners[n][axis] += child_bit(n, axis) - 0.5;
      }
      all[cell.place] = shape_of(corners, dim_);
    }
    return all;
  }

 private:
  struct Node {
    Vector3 shift;
    bool is_on_surface;
    bool is_at_tip;
    std::array<bool, 3> is_on_side;
  };

  struct Cell {
    CellCoordinates place;
    std::array<std::size_t, 8> nodes;
  };

  bool touches_surface(const CellCoordinates& cell) const {
    for (int n = 0; n < 1 << dim_; ++n) {
      if (Corner(staircase_, cell, n).moves()) return true;
    }
    return false;
  }

  void add(const CellCoordinates& place) {
    Cell& cell = cells_.emplace_back(Cell{place, {}});
    for (int n = 0; n < 1 << dim_; ++n) {
      const Corner corner(staircase_, place, n);
      const auto [known, is_new] = numbers_.try_emplace(corner.key(), nodes_.size());
      if (is_new) {
        const auto [shift, is_at_tip] = corner.moves() ? corner.move(staircase_) : Corner::Move{};
        nodes_.push_back({shift, corner.moves(), is_at_tip, corner.is_on_side()});
      }
      cell.nodes[n] = known->second;
    }
  }

  /// A step of the staircase that ends at a tip would lie on one side of it, and give that side a
  /// cell more than the other. So the step shrinks into the tip.
  void close_steps_at_tips(const Cell& cell) {
    for (int n = 0; n < 1 << dim_; ++n) {
      const Node& tip = nodes_[cell.nodes[n]];
      for (int axis = 0; axis < dim_ && tip.is_at_tip; ++axis) {
        Node& other = nodes_[cell.nodes[n ^ 1 << axis]];
        Vector3 way = tip.shift - other.shift;
        way[axis] += child_bit(n, axis) == 0 ? -1 : 1;
        const bool is_step =
            other.is_on_surface && !other.is_at_tip && std::abs(way[axis]) < 0.5 * norm(way);
        if (is_step && other.is_on_side == tip.is_on_side) other.shift = other.shift + way;
      }
    }
  }

  const Staircase& staircase_;
  int dim_;
  std::vector<Cell> cells_;
  std::vector<Node> nodes_;
  std::map<Corner::Key, std::size_t> numbers_;
};

}  // namespace

ByCell<CellShape> fit_shapes(const Staircase& staircase) { return Net(staircase).shapes(); }

}  // namespace hugoniot::solid
