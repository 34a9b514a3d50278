#include "analysis/low_waves.hpp"

#include <algorithm>
#include <limits>

#include "analysis/given_states.hpp"
#include "base/error.hpp"

namespace hugoniot::analysis {
namespace {

/// In roundings of the depth. A wave that rises over 25 cells then errs by 2%.
constexpr double least_height = 500;

struct InitialSea {
  double depth = 0;
  Range surface{HUGE_VAL, -HUGE_VAL};
};

InitialSea initial_sea(const Case& spec) {
  std::vector<State> columns =
      sample(spec, given_tables(spec).front(), {spec.initial.values[0], spec.equation.fields[0]});
  InitialSea sea;
  for (State& column : columns) {
    if (spec.initial.are_primitives) column[0] -= column[1];
    if (column[0] <= 0) continue;
    sea.depth = std::max(sea.depth, column[0]);
    sea.surface = sea.surface.joined(Range::of(column[0] + column[1]));
  }
  return sea;
}

Range with_levels_at_sides(const Case& spec, Range surface) {
  for (const std::vector<BoundaryRule>& rules : spec.boundaries) {
    for (const BoundaryRule& rule : rules) {
      const std::string_view kind = spec.own_kind_of(rule);
      if (kind != "incoming" && kind != "stage") continue;
      const GivenTable table{&rule.state, rule.where, spec.domain.lower, spec.domain.upper,
                             spec.time.end.value_or(0)};
      for (const State& level : sample(spec, table, {rule.state.values[0]})) {
        surface = surface.joined(Range::of(level[0]));
      }
    }
  }
  return surface;
}

}  // namespace

void refuse_waves_below_rounding(const Case& spec) {
  if (!spec.equation.water || !spec.compute.single_precision) return;
  const InitialSea sea = initial_sea(spec);
  const double height = with_levels_at_sides(spec, sea.surface).width();
  const double least = least_height * sea.depth * std::numeric_limits<float>::epsilon();
  const bool is_still = height <= 1e-12 * sea.depth;
  if (is_still || height >= least) return;
  fail<InputError>(
      R"({}: in f32, water {:.4g} deep rounds away waves under {:.2g} high, and these have {:.2g}; set compute.precision = "f64")",
      spec.equation.origin, sea.depth, least, height);
}

}  // namespace hugoniot::analysis
