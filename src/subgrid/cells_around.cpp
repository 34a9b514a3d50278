#include "subgrid/cells_around.hpp"

#include <utility>

#include "kernels/numerics/lagrange.hpp"
#include "mesh/forest/mesh.hpp"

namespace hugoniot {
namespace {

/// Smooths the weights `at(distance)` so that they hold no sawtooth, even one that is modulated
/// linearly. Central differences would carry it far.
double without_sawtooth(const auto& at, double distance) {
  return (at(distance - 1) + 2 * at(distance) + at(distance + 1)) / 4;
}

double smoothed_linear(double distance) {
  return without_sawtooth([](double d) { return std::max(0.0, 1 - std::abs(d)); }, distance);
}

/// Cubic interpolation, sharpened by as much as the smoothing will blur it.
double smoothed_cubic(double distance) {
  const auto sharpened = [](double d) {
    const int node = static_cast<int>(std::ceil(d)) + 1;
    if (node < 0 || node > 3) return 0.0;
    const auto weights = lagrange_jet<4>(node, node - d);
    return weights[0] - weights[2] / 4;
  };
  return without_sawtooth(sharpened, distance);
}

}  // namespace

CellsAround::CellsAround(const Case& spec, const PointSource& source, int level,
                         SourceMedium* medium)
    : spec_(spec), domain_(spec.domain), source_(source), level_(level), medium_(medium) {
  for (int axis = 0; axis < domain_.dim; ++axis) {
    from_first_[axis] =
        (source.at[axis] - domain_.lower[axis]) / (width() * domain_.finest_spacing(axis)) - 0.5;
  }
  takers_ = within(2);
  const auto foreign = [this](const Taker& taker) { return is_foreign(taker); };
  if (medium == nullptr) return;
  if (std::ranges::any_of(takers_, foreign)) {
    keep_to_medium();
  } else if (spec.scheme.has_point_values) {
    std::vector<Taker> wide = within(3, smoothed_cubic);
    if (std::ranges::none_of(wide, foreign)) takers_ = std::move(wide);
  }
}

void CellsAround::keep_to_medium() {
  takers_ = within(3);
  std::erase_if(takers_, [this](const Taker& taker) { return is_foreign(taker); });
  // No cell is left if the source's medium is thinner than a cell.
  if (takers_.empty()) takers_ = within(2);
  std::erase_if(takers_, [this](const Taker& taker) { return !bears_source(taker); });
  if (takers_.empty()) refuse_shear_in_fluid(source_);
  restore_moments(takers_);
}

/// Between 0.5 and 1.5 cells from the plane, the shares blend into the ordinary ones.
std::vector<Taker> CellsAround::changes_for_tractions(int axis) const {
  const auto is_zero = [](double amplitude) { return amplitude == 0; };
  if (medium_ == nullptr || std::ranges::all_of(traction_part(spec_, source_, axis), is_zero)) {
    return {};
  }
  std::vector<Taker> beyond = within(2);
  std::erase_if(beyond, [&](const Taker& taker) { return !is_free(taker, axis); });
  if (beyond.empty()) return {};
  const auto along = [axis](const Taker& taker) { return taker.offset[axis]; };
  const auto [first, last] = std::ranges::minmax(beyond, {}, along);
  const auto [lowest, highest] = std::ranges::minmax(takers_, {}, along);
  if (along(first) <= along(highest) && along(last) >= along(lowest)) return {};
  const double plane = along(first) > along(highest) ? along(first) - 0.5 : along(last) + 0.5;
  std::vector<Taker> changes = takers_;
  fit_to_zero(changes, axis, plane);
  const double nearness = std::clamp(1.5 - std::abs(plane), 0.0, 1.0);
  for (std::size_t n = 0; n < changes.size(); ++n) {
    changes[n].share = nearness * (changes[n].share - takers_[n].share);
  }
  return changes;
}

int CellsAround::cell_of(const Taker& taker, int axis) const {
  return static_cast<int>(std::lround(from_first_[axis] + taker.offset[axis]));
}

int CellsAround::image_of(const Taker& taker, int axis) const {
  const int cell = cell_of(taker, axis);
  if (domain_.periodic[axis]) return (cell + cells(axis)) % cells(axis);
  return std::min(std::max(cell, -1 - cell), 2 * cells(axis) - 1 - cell);
}

std::vector<Taker> CellsAround::within(int reach) const {
  return within(reach, spec_.scheme.has_point_values ? smoothed_linear : spline);
}

std::vector<Taker> CellsAround::within(int reach, double (*share)(double distance)) const {
  std::vector<Taker> all{{{}, 1}};
  for (int axis = 0; axis < domain_.dim; ++axis) {
    for (const Taker& row : std::exchange(all, {})) {
      for (int step = 1 - reach; step <= reach; ++step) {
        Taker taker = row;
        taker.offset[axis] = std::floor(from_first_[axis]) + step - from_first_[axis];
        taker.share *= share(taker.offset[axis]);
        if (std::abs(taker.offset[axis]) < reach || taker.share != 0) all.push_back(taker);
      }
    }
  }
  return all;
}

int CellsAround::side_passed(const Taker& taker, int axis) const {
  const int cell = cell_of(taker, axis);
  return domain_.periodic[axis] || cell == image_of(taker, axis) ? none : side_of(axis, cell > 0);
}

/// Returns the boundary rule that applies beside the source at the start of the run.
const BoundaryRule& CellsAround::rule_at(int side) const {
  const Vector3 at{source_.at[0], source_.at[1], source_.at[2]};
  return *std::ranges::find_if(spec_.boundaries[side], [&](const BoundaryRule& rule) {
    return !rule.where || Evaluator(spec_, {rule.where}).at(at)[0] != 0;
  });
}

/// Whether the source is unchanged by a reflection along the axis.
bool CellsAround::is_even(int axis) const {
  const std::vector<Component>& unknowns = spec_.equation.variables.unknowns;
  for (std::size_t k = 0; k < unknowns.size(); ++k) {
    if (source_.amplitudes[k] == 0 || !unknowns[k].has_direction()) continue;
    const std::string_view name = unknowns[k].name;
    if (std::ranges::count(name.substr(name.rfind('_') + 1), axis_names[axis][0]) == 1) {
      return false;
    }
  }
  return true;
}

/// Returns the centres of the finest cells in the taker's corners, since a coarse cell has the mean
/// of the finest cells' fields.
std::vector<Vector3> CellsAround::corners_of(const Taker& taker) const {
  const Grid grid = grid_of(domain_);
  std::vector<Vector3> corners(width() > 1 ? 1 << domain_.dim : 1);
  for (int corner = 0; Vector3 & x : corners) {
    for (int axis = 0; axis < domain_.dim; ++axis) {
      const int finest = image_of(taker, axis) * width() + child_bit(corner, axis) * (width() - 1);
      x[axis] = grid.cell_centre(axis, finest, domain_.levels);
    }
    ++corner;
  }
  return corners;
}

/// Whether the taker lies outside the source's medium. For an even source, the medium continues
/// beyond a wall as its mirror image.
bool CellsAround::is_foreign(const Taker& taker) const {
  for (int axis = 0; axis < domain_.dim; ++axis) {
    const int side = side_passed(taker, axis);
    if (side == none) continue;
    if (rule_at(side).kind != BoundaryRule::Kind::wall || !is_even(axis)) return true;
  }
  return !std::ranges::all_of(corners_of(taker),
                              [&](const Vector3& x) { return medium_->reaches(x); });
}

bool CellsAround::bears_source(const Taker& taker) const {
  return std::ranges::all_of(corners_of(taker),
                             [&](const Vector3& x) { return medium_->bears(x); });
}

/// Whether the taker lies beyond a free surface along the axis, or in a fluid that bears no shear.
bool CellsAround::is_free(const Taker& taker, int axis) const {
  const int side = side_passed(taker, axis);
  if (side == none) return !bears_source(taker);
  const std::string_view kind = spec_.own_kind_of(rule_at(side));
  return kind == "free_surface" || kind == "loaded";
}

}  // namespace hugoniot
