#include "analysis/potential.hpp"

#include "analysis/given_states.hpp"
#include "base/error.hpp"
#include "case/evaluator.hpp"
#include "case/table_ranges.hpp"

namespace hugoniot::analysis {
namespace {

constexpr int samples_of_side = 256;

/// The potential on the lines of cells that meet a side.
class SidePotential {
 public:
  SidePotential(const Case& spec, int side)
      : spec_(spec),
        domain_(spec.domain),
        side_(side),
        potential_(spec, {spec.equation.potential}) {}

  void check_ghosts() {
    for (int depth = 0; depth <= spec_.scheme.ghost_width; ++depth) {
      const double there = domain_.beyond(side_, depth + 0.5);
      const bool is_radius = side_ == 0 && domain_.chart.has_radius();
      for (int line = 0; line < samples_of_side; ++line) {
        if (std::isfinite(at(line, is_radius ? std::abs(there) : there))) continue;
        fail<InputError>(
            "{}: is not finite at {} = {:.6g}, the centre of a ghost cell beyond {}; it must go on "
            "for {} cells beyond the domain{}",
            spec_.equation.potential_origin, axis_names[side_ / 2], there, side_names[side_],
            spec_.scheme.ghost_width + 1, ranges_of_tables(spec_));
      }
    }
  }

  /// A jump would act as a force on the last cells. It may be as large as the steps next to it.
  void check_period() {
    for (int line = 0; line < samples_of_side; ++line) {
      const auto inside = [&](int side, double depth) {
        return at(line, domain_.beyond(side, -depth));
      };
      const auto step = [&](int side) { return std::abs(inside(side, 0) - inside(side, 1)); };
      const double jump = std::abs(inside(side_, 0) - inside(opposite(side_), 0));
      const double rounding = 1e-12 * std::abs(inside(side_, 0));
      if (!(jump > 0.5 * std::max(step(side_), step(opposite(side_))) + rounding)) continue;
      fail<InputError>(
          "{}: {} is periodic, but the potential differs by {:.3g} between its two ends; give a "
          "uniform gravity as 'acceleration', and any other such force in [source]",
          spec_.equation.potential_origin, axis_names[side_ / 2], jump);
    }
  }

 private:
  double at(int line, double along) {
    Vector3 x{};
    for (int axis = 0; axis < domain_.dim; ++axis) {
      x[axis] =
          domain_.coordinate(axis, std::floor(spread(line, axis) * domain_.cells[axis]) + 0.5);
    }
    x[side_ / 2] = along;
    return potential_.at(x, spec_.time.at_share(spread(line, 3)))[0];
  }

  const Case& spec_;
  const Domain& domain_;
  int side_;
  Evaluator potential_;
};

}  // namespace

void check_potential(const Case& spec) {
  for (int side = 0; spec.equation.potential && side < 2 * spec.domain.dim; ++side) {
    SidePotential potential(spec, side);
    if (spec.domain.periodic[side / 2]) {
      potential.check_period();
    } else {
      potential.check_ghosts();
    }
  }
}

}  // namespace hugoniot::analysis
