#include "solid/staircase.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "case/limits.hpp"
#include "kernels/core/mesh.hpp"

namespace hugoniot::solid {
namespace {

Staircase::Centre without_hits(bool is_outside) {
  Staircase::Centre centre{is_outside};
  centre.hits.fill(HUGE_VAL);
  return centre;
}

}  // namespace

std::size_t CellHash::operator()(const CellCoordinates& cell) const {
  return XXH3_64bits(cell.data(), sizeof cell);
}

Staircase::Staircase(const Domain& domain, Body& body) : domain_(domain), body_(body) {
  search({}, {domain.finest_cells(0), domain.finest_cells(1), domain.finest_cells(2)});
  match_hits();
  for (const auto& [cell, centre] : on_rim_) rim_.push_back(cell);
  std::ranges::sort(rim_);
}

Position Staircase::centre_of(const CellCoordinates& cell) const {
  Position x{};
  for (int axis = 0; axis < domain_.dim; ++axis) {
    x[axis] = domain_.coordinate(axis, cell[axis] + 0.5, domain_.levels);
  }
  return x;
}

std::optional<double> Staircase::gap_to_surface(const Vector3& point, int side,
                                                double reach) const {
  const double way = outwards(side) * reach;
  Position from{};
  for (int axis = 0; axis < domain_.dim; ++axis) {
    const double end = domain_.finest_cells(axis);
    // The solid need not be defined beyond the domain, and may end on its boundary.
    if (axis == side / 2 && (point[axis] < reach || point[axis] > end - reach)) return std::nullopt;
    from[axis] = domain_.coordinate(
        axis, std::clamp(point[axis] - (axis == side / 2 ? way : 0), 1e-6, end - 1e-6),
        domain_.levels);
  }
  if (body_.contains(from)) return std::nullopt;
  const auto hit = body_.first_hit(from, side / 2, 2 * way * domain_.finest_spacing(side / 2));
  return hit ? std::optional(way * (2 * *hit - 1)) : std::nullopt;
}

Vector3 Staircase::normal_at(const Vector3& point, int side) const {
  constexpr double gap = 1e-4;
  Position x{};
  for (int axis = 0; axis < domain_.dim; ++axis) {
    const double cells = point[axis] - (axis == side / 2 ? gap * outwards(side) : 0);
    const double end = domain_.finest_cells(axis);
    x[axis] = domain_.coordinate(axis, cells - end * std::floor(cells / end), domain_.levels);
  }
  Vector3 normal = body_.normal_near(x, gap * domain_.finest_spacing(side / 2));
  for (int axis = 0; axis < 3; ++axis) {
    normal[axis] *= axis < domain_.dim ? domain_.finest_spacing(axis) : 0;
  }
  const double length = norm(normal);
  return length > 0 ? (normal[side / 2] * outwards(side) > 0 ? -1 : 1) / length * normal : normal;
}

std::optional<CellCoordinates> Staircase::shifted(CellCoordinates cell,
                                                  const CellCoordinates& offset) const {
  for (int axis = 0; axis < domain_.dim; ++axis) {
    const int count = domain_.finest_cells(axis);
    cell[axis] += offset[axis];
    if (cell[axis] >= 0 && cell[axis] < count) continue;
    if (!domain_.periodic[axis]) return std::nullopt;
    cell[axis] = (cell[axis] % count + count) % count;
  }
  return cell;
}

std::optional<CellCoordinates> Staircase::beyond(const CellCoordinates& cell, int side) const {
  CellCoordinates offset{};
  offset[side / 2] = outwards(side);
  return shifted(cell, offset);
}

std::optional<CellCoordinates> Staircase::neighbour(const CellCoordinates& cell, int side) const {
  const auto next = beyond(cell, side);
  return next && !at(cell).is_blocked(side) && at(*next).is_kept() ? next : std::nullopt;
}

Staircase::Centre Staircase::at(const CellCoordinates& cell) const {
  if (const auto found = on_rim_.find(cell); found != on_rim_.end()) return found->second;
  const auto [known, is_new] = is_outside_.try_emplace(cell);
  if (is_new) known->second = !body_.contains(centre_of(cell));
  return without_hits(known->second);
}

/// Bisects a box of cells for as long as the surface may come within a cell of their centres. At a
/// periodic side, the solid may begin with the side itself.
void Staircase::search(const CellCoordinates& first, const CellCoordinates& end) {
  Region region;
  int longest = 0;
  bool is_at_seam = false;
  for (int axis = 0; axis < domain_.dim; ++axis) {
    const int count = domain_.finest_cells(axis);
    region.x[axis] = {
        domain_.coordinate(axis, std::max(first[axis] - 0.501, 0.0), domain_.levels),
        domain_.coordinate(axis, std::min(end[axis] + 0.501, 1.0 * count), domain_.levels)};
    if (end[axis] - first[axis] > end[longest] - first[longest]) longest = axis;
  }
  for (int side = 0; side < 2 * domain_.dim; ++side) {
    const int axis = side / 2;
    if (!domain_.periodic[axis] ||
        (side % 2 == 0 ? first[axis] > 0 : end[axis] < domain_.finest_cells(axis))) {
      continue;
    }
    Region image = region;
    const double far = domain_.plane_of(opposite(side));
    image.x[axis] =
        Range::of(far).joined(Range::of(far + outwards(side) * domain_.finest_spacing(axis)));
    is_at_seam |= body_.may_cross(image) ||
                  body_.contains({image.x[0].at(0.5), image.x[1].at(0.5), image.x[2].at(0.5)}) !=
                      body_.contains(centre_of(first));
  }
  if (!is_at_seam && !body_.may_cross(region)) return;
  if (end[longest] - first[longest] == 1) return examine(first);
  CellCoordinates middle_end = end;
  CellCoordinates middle_first = first;
  middle_end[longest] = middle_first[longest] = (first[longest] + end[longest]) / 2;
  search(first, middle_end);
  search(middle_first, end);
}

void Staircase::examine(const CellCoordinates& cell) {
  if (body_.contains(centre_of(cell))) return;
  Centre centre = without_hits(true);
  for (int side = 0; side < 2 * domain_.dim; ++side) centre.hits[side] = hit_from(cell, side);
  if (std::ranges::min(centre.hits) > 1) return;
  on_rim_[cell] = centre;
  if (on_rim_.size() > limits::surface_cells) {
    fail<InputError>(
        "its surface passes through more than the limit of {} of the finest cells; take fewer "
        "cells or levels",
        limits::surface_cells);
  }
}

double Staircase::hit_from(const CellCoordinates& cell, int side) const {
  const int axis = side / 2;
  const double step = outwards(side) * domain_.finest_spacing(axis);
  const auto next = beyond(cell, side);
  // A surface that lies on the domain's boundary leaves that boundary as it is.
  const double length = !next ? 0.5 - 1e-6 : (*next)[axis] == cell[axis] + outwards(side) ? 1 : 0.5;
  if (const auto hit = body_.first_hit(centre_of(cell), axis, length * step)) return length * *hit;
  if (!next) return HUGE_VAL;
  Position onwards = centre_of(*next);
  const bool ends_inside = body_.contains(onwards);
  if (length == 1) return ends_inside ? 1 : HUGE_VAL;
  onwards[axis] -= (0.5 - 1e-9) * step;
  if (body_.contains(onwards)) return 0.5;
  const auto hit = body_.first_hit(onwards, axis, step / 2);
  return hit ? 0.5 + *hit / 2 : ends_inside ? 1 : HUGE_VAL;
}

/// A line that only grazes the surface may meet it from one end alone.
void Staircase::match_hits() {
  for (const auto& [cell, centre] : ByCell<Centre>(on_rim_)) {
    for (int side = 0; side < 2 * domain_.dim; ++side) {
      const auto next = centre.is_blocked(side) ? beyond(cell, side) : std::nullopt;
      if (!next) continue;
      Centre other = at(*next);
      if (!other.is_outside || other.is_blocked(opposite(side))) continue;
      other.hits[opposite(side)] = 1 - centre.hits[side];
      on_rim_[*next] = other;
    }
  }
}

}  // namespace hugoniot::solid
