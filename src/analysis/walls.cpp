#include "analysis/walls.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/given_states.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "kernels/core/mesh.hpp"

namespace hugoniot::analysis {
namespace {

/// Samples a value on the plane that lies `depth` cells in from a side.
std::vector<State> sample_within(const Case& spec, int side, double depth,
                                 const Expression& value) {
  const Domain& domain = spec.domain;
  const int axis = side / 2;
  GivenTable plane{&spec.initial, nullptr, domain.lower, domain.upper};
  plane.lower[axis] = plane.upper[axis] = domain.beyond(side, -depth);
  return sample(spec, plane, {value});
}

/// Returns whether the normal field is not zero at the side, as a mirror needs it to be. The field
/// is also extrapolated, since a raster has no values beyond the last cells' centres.
bool is_threaded(const Case& spec, int side, std::span<const Expression> field) {
  const Expression& normal = field[side / 2];
  const std::vector<State> at_side = sample_within(spec, side, 0, normal);
  const std::vector<State> first = sample_within(spec, side, 0.5, normal);
  const std::vector<State> second = sample_within(spec, side, 1.5, normal);
  double through = 0;
  double beside = 0;
  for (std::size_t n = 0; n < at_side.size(); ++n) {
    const double extrapolated = 1.5 * first[n][0] - 0.5 * second[n][0];
    through = std::max(through, std::min(std::abs(at_side[n][0]), std::abs(extrapolated)));
    beside = std::max(beside, std::abs(first[n][0]));
  }
  // A normal component that cancels in its expression leaves round-off.
  double strength = 0;
  for (const Expression& component : field) {
    for (const State& value : sample_within(spec, side, 0.5, component)) {
      strength = std::max(strength, std::abs(value[0]));
    }
  }
  return through > 0.25 * beside + 1e-12 * strength;
}

}  // namespace

void make_threaded_walls_conducting(Case& spec) {
  const EquationSpec& equation = spec.equation;
  const auto conductor =
      std::ranges::find(equation.boundary_kinds, "conducting", &OwnBoundary::name);
  const int field = find_name(names_of(equation.variables.unknowns), "magnetic_x");
  if (!equation.is_built_in || conductor == equation.boundary_kinds.end()) return;
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    for (BoundaryRule& rule : spec.boundaries[side]) {
      if (rule.kind != BoundaryRule::Kind::wall) continue;
      if (!is_threaded(spec, side, std::span(spec.initial.values).subspan(field, 3))) continue;
      rule.kind = BoundaryRule::Kind::own;
      rule.own_kind = static_cast<int>(conductor - equation.boundary_kinds.begin());
      inform(
          fmt::format("the magnetic field threads the wall at {}, which is taken to be conducting",
                      side_names[side]));
    }
  }
}

}  // namespace hugoniot::analysis
