#include "solid/fitted_cells.hpp"

#include "base/present.hpp"
#include "solid/fitted_shape.hpp"

namespace hugoniot::solid {
namespace {

/// Returns the least-squares weights of neighbours at those offsets, by the inverse of their
/// squared distances. Where they all lie nearly in a line or a plane, the gradient across it is
/// damped.
std::vector<Vector3> least_squares(std::vector<Vector3> offsets, int dim) {
  std::array<Vector3, 3> normal{};
  for (Vector3& offset : offsets) {
    const Vector3 weighted = 1 / std::max(dot(offset, offset), 0.25) * offset;
    for (int axis = 0; axis < 3; ++axis) normal[axis] = normal[axis] + offset[axis] * weighted;
    offset = weighted;
  }
  if (dim == 2) normal[2][2] = 1;
  if (dot(normal[0], cross(normal[1], normal[2])) < 0.15) {
    for (int axis = 0; axis < dim; ++axis) normal[axis][axis] += 0.1;
  }
  for (Vector3& offset : offsets) offset = solved(normal, offset);
  return offsets;
}

class Fitter {
 public:
  Fitter(const Staircase& staircase, int reach)
      : staircase_(staircase), domain_(staircase.domain()), reach_(reach) {
    for (int axis = 0; axis < 3; ++axis) {
      spacing_[axis] = axis < domain_.dim ? domain_.finest_spacing(axis) : 1;
    }
    std::vector<CellCoordinates> ring;
    for (const auto& [cell, shape] : fit_shapes(staircase)) {
      members_[cell] = {shape, 0};
      ring.push_back(cell);
    }
    for (int distance = 1; distance <= reach; ++distance) ring = next_ring(ring, distance);
  }

  FittedCells all() const {
    FittedCells found;
    for (const auto& [cell, member] : members_) found.places.push_back(cell);
    const int edge = domain_.patch;
    std::ranges::sort(found.places, {}, [edge](const CellCoordinates& at) {
      return std::array{at[2] / edge, at[1] / edge, at[0] / edge, at[2], at[1], at[0]};
    });
    for (int number = 0; const CellCoordinates& cell : found.places) found.numbers[cell] = number++;
    double walls = 0;
    for (const CellCoordinates& cell : found.places) {
      for (FittedFace& face : found.cells.emplace_back(fitted(cell, found.numbers)).faces) {
        if (face.is() == Kind::wall) face.number = walls++;
      }
    }
    enlarge_small_cells(found.cells);
    return found;
  }

 private:
  struct Member {
    CellShape shape;
    /// The number of faces between it and the nearest cell that has moved or touches the wall.
    int distance;
  };

  bool is_wall(const CellCoordinates& cell, int side) const {
    return !staircase_.neighbour(cell, side) &&
           (staircase_.beyond(cell, side) || staircase_.at(cell).is_blocked(side));
  }

  std::vector<CellCoordinates> next_ring(const std::vector<CellCoordinates>& ring, int distance) {
    std::vector<CellCoordinates> found;
    for (const CellCoordinates& cell : ring) {
      for (int side = 0; side < 2 * domain_.dim; ++side) {
        const auto next = staircase_.neighbour(cell, side);
        if (next && members_.try_emplace(*next, Member{regular_shape(), distance}).second) {
          found.push_back(*next);
        }
      }
    }
    return found;
  }

  CellShape regular_shape() const {
    CellShape shape;
    for (int side = 0; side < 2 * domain_.dim; ++side) {
      shape.faces[side].area[side / 2] = outwards(side);
      shape.faces[side].centre[side / 2] = 0.5 * outwards(side);
    }
    return shape;
  }

  Vector3 in_lengths(Vector3 way) const {
    for (int axis = 0; axis < 3; ++axis) way[axis] *= spacing_[axis];
    return way;
  }

  Vector3 over_lengths(Vector3 way) const {
    for (int axis = 0; axis < 3; ++axis) way[axis] /= spacing_[axis];
    return way;
  }

  /// An upper cell takes its face from the lower one, so that both have the same bits.
  FittedFace face_of(const CellCoordinates& cell, int side, const ByCell<int>& numbers) const {
    const Member& own = members_.at(cell);
    const auto next = staircase_.neighbour(cell, side);
    const auto other = next ? members_.find(*next) : members_.end();
    const bool is_fitted =
        other != members_.end() && std::min(own.distance, other->second.distance) < reach_;
    const Vector3 area = over_lengths(is_fitted && side % 2 == 0
                                          ? -1 * other->second.shape.faces[opposite(side)].area
                                          : own.shape.faces[side].area);
    const double size = std::sqrt(dot(area, area));
    Kind kind = is_fitted             ? Kind::fitted
                : next                ? Kind::plain
                : is_wall(cell, side) ? Kind::wall
                                      : Kind::side;
    if (size * spacing_[side / 2] < 1e-14) kind = Kind::closed;
    return {.kind = static_cast<double>(kind),
            .number = is_fitted ? numbers.at(present(next)) : 0.0,
            .area = size,
            .normal = size > 0 ? 1 / size * area : area,
            .centre = in_lengths(own.shape.faces[side].centre - own.shape.centroid),
            .weights = {}};
  }

  void add_weights(const CellCoordinates& cell, FittedCell& fitted) const {
    std::vector<Vector3> offsets;
    for (int side = 0; side < 2 * domain_.dim; ++side) {
      const auto next = staircase_.neighbour(cell, side);
      if (!next || !fitted.faces[side].has_neighbour()) continue;
      const auto other = members_.find(*next);
      Vector3 offset = (other == members_.end() ? Vector3{} : other->second.shape.centroid) -
                       members_.at(cell).shape.centroid;
      offset[side / 2] += outwards(side);
      offsets.push_back(offset);
    }
    const std::vector<Vector3> weights = least_squares(offsets, domain_.dim);
    auto weight = weights.begin();
    for (FittedFace& face : fitted.faces) {
      if (face.has_neighbour()) face.weights = over_lengths(*weight++);
    }
  }

  /// Returns the least volume with which a cell of those faces is stable at a regular cell's step.
  double stable_volume(const FittedCell& fitted) const {
    double areas = 0;
    double of_regular = 0;
    for (int side = 0; side < 2 * domain_.dim; ++side) {
      areas += fitted.faces[side].area;
      of_regular += 1 / spacing_[side / 2];
    }
    return std::max(0.8 * areas / of_regular, 0.5);
  }

  /// The volume comes from the neighbours as far as they can spare it. Adding to the total would
  /// move the wall, which is an error of first order.
  void enlarge_small_cells(std::vector<FittedCell>& cells) const {
    std::vector<double> spare(cells.size());
    std::ranges::transform(cells, spare.begin(), [&](const FittedCell& cell) {
      return cell.volume - stable_volume(cell);
    });
    for (std::size_t n = 0; n < cells.size(); ++n) {
      if (spare[n] >= 0) continue;
      const auto offer = [&](const FittedFace& face) {
        return face.is() == Kind::fitted
                   ? std::max(spare[static_cast<std::size_t>(face.number)], 0.0) / 2
                   : 0;
      };
      double offered = 0;
      for (const FittedFace& face : cells[n].faces) offered += offer(face);
      for (const FittedFace& face : cells[n].faces) {
        if (offer(face) == 0) continue;
        cells[static_cast<std::size_t>(face.number)].volume -=
            offer(face) * std::min(-spare[n] / offered, 1.0);
      }
      cells[n].volume -= spare[n];
    }
  }

  FittedCell fitted(const CellCoordinates& cell, const ByCell<int>& numbers) const {
    const CellShape& shape = members_.at(cell).shape;
    const int edge = domain_.patch;
    const int offset = cell[0] % edge + edge * (cell[1] % edge + edge * (cell[2] % edge));
    FittedCell found{1.0 * offset, shape.volume, in_lengths(shape.centroid), {}};
    for (int side = 0; side < 2 * domain_.dim; ++side) {
      found.faces[side] = face_of(cell, side, numbers);
    }
    add_weights(cell, found);
    return found;
  }

  const Staircase& staircase_;
  const Domain& domain_;
  int reach_;
  Vector3 spacing_{};
  ByCell<Member> members_;
};

}  // namespace

FittedCells fit_cells(const Staircase& staircase, int reach) {
  return Fitter(staircase, reach).all();
}

}  // namespace hugoniot::solid
