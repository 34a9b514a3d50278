#include "analysis/low_waves.hpp"

#include <algorithm>
#include <limits>

#include "analysis/given_states.hpp"
#include "base/error.hpp"

namespace hugoniot::analysis {
namespace {

/// The lowest wave allowed, in rounding errors of the depth. A wave that rises over 25 cells then
/// errs by 2%.
constexpr double least_height = 500;

/// The height below which a wave is low, relative to the greatest depth. A higher wave keeps its
/// digits while it spreads and decays.
constexpr double low_wave = 0.01;

struct InitialSea {
  double depth = 0;
  /// The range of the surface over the deep parts, which leaves out lakes and rivers on land.
  Range surface{};
  double median_surface = 0;
};

InitialSea initial_sea(const Case& spec) {
  std::vector<State> columns =
      sample(spec, given_tables(spec).front(), {spec.initial.values[0], spec.equation.fields[0]});
  InitialSea sea;
  for (State& column : columns) {
    if (spec.initial.are_primitives) column[0] -= column[1];
    sea.depth = std::max(sea.depth, column[0]);
  }
  std::vector<double> surfaces;
  for (const State& column : columns) {
    if (column[0] > low_wave * sea.depth) surfaces.push_back(column[0] + column[1]);
  }
  if (surfaces.empty()) return {};
  std::ranges::sort(surfaces);
  return {sea.depth, {surfaces.front(), surfaces.back()}, surfaces[surfaces.size() / 2]};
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

void keep_low_waves(Case& spec) {
  Compute& compute = spec.compute;
  const bool is_short = compute.single_precision || compute.is_packed();
  if (!spec.equation.water || !is_short || !spec.scheme.can_pack) return;
  const InitialSea sea = initial_sea(spec);
  const double height = with_levels_at_sides(spec, sea.surface).width();
  if (height >= low_wave * sea.depth) return;
  if (compute.single_precision) compute.mantissa_bits = 32 - sign_and_exponent;
  // The level is compiled into the kernels, so zero is kept where it is near enough.
  const bool is_near_zero = std::abs(sea.median_surface) <= std::max(height, 1e-6 * sea.depth);
  spec.equation.traits.sea_level = is_near_zero ? 0 : sea.median_surface;
}

void refuse_waves_below_rounding(const Case& spec) {
  if (!spec.equation.water || spec.compute.real_bytes() > 4) return;
  const InitialSea sea = initial_sea(spec);
  const double height = with_levels_at_sides(spec, sea.surface).width();
  const double least = least_height * sea.depth * std::numeric_limits<float>::epsilon();
  const bool is_still = height <= 1e-12 * sea.depth;
  if (is_still || height >= least) return;
  fail<InputError>(
      R"({}: in f32, water {:.4g} deep rounds away waves under {:.2g} high, and these have {:.2g}; set compute.precision = "f64", or take method = "fv")",
      spec.equation.origin, sea.depth, least, height);
}

}  // namespace hugoniot::analysis
