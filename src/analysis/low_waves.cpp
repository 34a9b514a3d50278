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

/// Water far above or below the sea's level is taken for lakes and rivers, up to this share of the
/// volume.
constexpr double most_on_land = 0.1;

struct WetSample {
  double surface;
  double depth;
};

/// Returns the wet samples of the initial state, from the lowest surface to the highest.
std::vector<WetSample> wet_columns(const Case& spec) {
  std::vector<WetSample> columns;
  for (const State& given : sample(spec, given_tables(spec).front(),
                                   {spec.initial.values[0], spec.equation.fields[0]})) {
    const double depth = spec.initial.are_primitives ? given[0] - given[1] : given[0];
    if (depth > 0) columns.push_back({depth + given[1], depth});
  }
  std::ranges::sort(columns, {}, &WetSample::surface);
  return columns;
}

double volume_of(const std::vector<WetSample>& columns) {
  double sum = 0;
  for (const WetSample& column : columns) sum += column.depth;
  return sum;
}

Range with_levels_at_sides(const Case& spec, Range surface) {
  for (const std::vector<BoundaryRule>& rules : spec.boundaries) {
    for (const BoundaryRule& rule : rules) {
      const std::string_view kind = spec.own_kind_of(rule);
      if (kind != "incoming" && kind != "stage") continue;
      const GivenTable table{&rule.state, rule.where, spec.domain.lower, spec.domain.upper};
      for (const State& level : sample(spec, table, {rule.state.values[0]})) {
        surface = surface.joined(Range::of(level[0]));
      }
    }
  }
  return surface;
}

}  // namespace

InitialSea initial_sea(const Case& spec) {
  std::vector<WetSample> all = wet_columns(spec);
  if (all.empty()) return {};
  const double depth = std::ranges::max(all, {}, &WetSample::depth).depth;
  std::erase_if(all, [&](const WetSample& column) { return column.depth <= low_wave * depth; });
  const double volume = volume_of(all);
  auto middle = all.begin();
  for (double below = middle->depth; below < volume / 2; below += middle->depth) ++middle;
  const double level = middle->surface;
  std::vector<WetSample> sea = all;
  std::erase_if(sea, [&](const WetSample& column) {
    return std::abs(column.surface - level) >= low_wave * depth / 2;
  });
  if (volume_of(sea) < (1 - most_on_land) * volume) sea = all;
  return {depth, {sea.front().surface, sea.back().surface}, level};
}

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
