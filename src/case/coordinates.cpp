#include "case/coordinates.hpp"

#include <fmt/format.h>

#include <numbers>

#include "base/error.hpp"
#include "case/evaluator.hpp"
#include "case/limits.hpp"
#include "case/metric_tables.hpp"
#include "case/range.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

using std::numbers::pi;

unsigned read_spacing(const Entry& list, const Chart& chart) {
  const std::vector<Entry> entries = list.elements(limits::list_entries);
  if (std::ssize(entries) != chart.dim) {
    list.reject(fmt::format(R"(needs "uniform" or "log" for each of the {} axes)", chart.dim));
  }
  unsigned logarithmic = 0;
  for (int axis = 0; axis < chart.dim; ++axis) {
    if (choose(entries[axis], {"uniform", "log", "logarithmic"}) == 0) continue;
    if (chart.is_angle(axis) || chart.system == System::geographic) {
      entries[axis].reject(fmt::format("{} is the angle {}, whose spacing must be uniform",
                                       axis_names[axis], meaning_of_axis(chart, axis)));
    }
    logarithmic |= 1U << axis;
  }
  return logarithmic;
}

/// Returns the multiple of pi / 2 whose first digits the angle has, if it has no others.
double exact_angle(double typed) {
  const double exact = std::round(typed / (pi / 2)) * (pi / 2);
  for (int decimals = 2; decimals <= 14 && exact != 0; ++decimals) {
    const double unit = std::pow(10.0, -decimals);
    const bool ends_here = std::abs(typed / unit - std::round(typed / unit)) < 1e-6;
    if (!ends_here) continue;
    const double digits = std::round(typed / unit);
    return digits == std::round(exact / unit) || digits == std::trunc(exact / unit) ? exact : typed;
  }
  return std::abs(typed - exact) < 1e-9 * std::abs(exact) ? exact : typed;
}

/// Completes the digits of pi where they close the circle or reach the pole, and nowhere else.
void close_angle(Domain& domain, int axis) {
  const double lower = exact_angle(domain.lower[axis]);
  const double upper = exact_angle(domain.upper[axis]);
  if (axis != domain.chart.azimuth()) {
    const bool is_slight = std::abs(upper - domain.upper[axis]) < 0.01 * (pi - domain.lower[axis]);
    if (upper == pi && is_slight) domain.upper[axis] = pi;
  } else if (std::abs(upper - lower - 2 * pi) < 1e-12) {
    domain.lower[axis] = lower;
    domain.upper[axis] = upper;
  }
}

void check_within(const Entry& table, const Domain& domain, int axis, Range allowed,
                  std::string_view in_words) {
  if (domain.lower[axis] >= allowed.lower && domain.upper[axis] <= allowed.upper) return;
  table.require(domain.lower[axis] < allowed.lower ? "lower" : "upper")
      .reject(fmt::format("{} is {} here, which {}, but goes from {} to {}", axis_names[axis],
                          meaning_of_axis(domain.chart, axis), in_words, domain.lower[axis],
                          domain.upper[axis]));
}

void check_ends(const Entry& table, const Domain& domain, int axis) {
  const Chart& chart = domain.chart;
  const bool has_degrees = chart.system == System::geographic;
  if (chart.is_logarithmic(axis) && domain.lower[axis] <= 0) {
    table.require("lower").reject(
        fmt::format("logarithmic spacing needs {} to begin above 0, not at {}", axis_names[axis],
                    domain.lower[axis]));
  }
  if (axis == chart.azimuth()) {
    const double circle = 2 * domain.half_turn() * (1 + 1e-12);
    check_within(table, domain, axis, {-HUGE_VAL, domain.lower[axis] + circle},
                 has_degrees ? "spans at most 360 degrees" : "spans at most 2 pi, in radians");
  } else if (has_degrees) {
    check_within(table, domain, axis, {-90, 90}, "lies within -90 and 90 degrees");
  } else if (chart.is_angle(axis)) {
    check_within(table, domain, axis, {0, pi}, "lies within 0 and pi, in radians from the pole");
  } else if (chart.angles_scaled_by(axis) > 0) {
    check_within(table, domain, axis, {0, HUGE_VAL}, "cannot be negative");
  }
}

/// Only declared vectors can be turned with the axes.
void check_equation(const Entry& coordinates, const EquationSpec& equation) {
  const Variables& variables = equation.variables;
  for (const auto& [name, column] : variables.shown()) {
    if (variables.at(column).kind != Variable::Kind::symmetric_tensor) continue;
    coordinates.reject(fmt::format(
        "curved coordinates serve equations of scalars and vectors, and {} belongs to a tensor",
        name));
  }
  const bool has_vector = std::ranges::any_of(variables.unknowns, &Component::has_direction);
  if (equation.has("reflect") && (!has_vector || equation.is_inline())) {
    coordinates.reject(
        "curved coordinates serve equations of scalars and vectors, and this one has components "
        "with a direction that are not declared as a vector's");
  }
}

void check_point_sources(const Entry& list, const Case& spec) {
  if (spec.domain.chart.logarithmic != 0) {
    list.reject("needs uniform spacing; a narrow [source] can take its place");
  }
  if (std::ranges::any_of(spec.point_sources, &PointSource::has_moment)) {
    list.reject("a moment needs Cartesian coordinates");
  }
}

/// Returns the finest level, of those that fields are sampled on, with at most that many cells.
int level_to_sample(const Domain& domain, int axis, int most) {
  int level = 0;
  while (axis < domain.dim && level < domain.levels && 2 * (domain.cells[axis] << level) <= most) {
    ++level;
  }
  return level;
}

/// Returns whether a field varies along the angle, on the ring through `x`.
bool varies_around(Evaluator& fields, const Domain& domain, int angle, Vector3 x) {
  const int level = level_to_sample(domain, angle, 2048);
  std::vector<double> first;
  for (int cell = 0; cell < domain.cells[angle] << level; ++cell) {
    x[angle] = domain.coordinate(angle, cell + 0.5, level);
    const std::span<const double> values = fields.at(x);
    if (cell == 0) first.assign(values.begin(), values.end());
    const auto is_same = [](double a, double b) { return std::abs(a - b) <= 1e-12 * std::abs(a); };
    if (!std::ranges::equal(first, values, is_same)) return true;
  }
  return false;
}

/// Returns the width of the narrowest ring along which a field varies, over that of the widest
/// ring. Merging there would upset the balance of a product, such as that of a lake over its bed.
double narrowest_with_relief(const Case& spec, int axis, int angle) {
  const Domain& domain = spec.domain;
  // A moving bed or a levee may give any ring a relief.
  if (const auto& water = spec.equation.water;
      water && (water->seafloor || !water->levees.empty())) {
    return 0;
  }
  Evaluator fields(spec, spec.equation.fields);
  const int level = level_to_sample(domain, axis, 2048);
  const int other = 3 - axis - angle;
  const auto width_at = [&](double place) {
    Position x{1, pi / 2, 0};
    x[axis] = domain.coordinate(axis, place);
    return domain.length_of_unit(angle, x);
  };
  double widest = 0;
  double narrowest = HUGE_VAL;
  for (int ring = 0; ring < domain.cells[axis] << level; ++ring) {
    // The whole coarsest cell around the ring takes a part of its fields.
    const auto [least, most] =
        std::minmax({width_at(ring >> level), width_at((ring >> level) + 1)});
    widest = std::max(widest, most);
    Vector3 x{};
    x[axis] = domain.coordinate(axis, ring + 0.5, level);
    for (int cell = 0; cell < domain.cells[other] && least < narrowest; ++cell) {
      x[other] = domain.coordinate(other, cell + 0.5);
      if (varies_around(fields, domain, angle, x)) narrowest = least;
    }
  }
  return narrowest / widest;
}

}  // namespace

std::string meaning_of_axis(const Chart& chart, int axis) {
  constexpr std::array<std::array<const char*, 3>, 5> meanings{{{"x", "y", "z"},
                                                                {"r", "z", "phi"},
                                                                {"r", "phi", "z"},
                                                                {"r", "theta", "phi"},
                                                                {"longitude", "latitude", ""}}};
  return meanings[static_cast<int>(chart.system)][axis];
}

Chart read_chart(const Entry& table) {
  Chart chart{.dim = read_dimension(table)};
  if (const auto entry = table.find("coordinates")) {
    chart.system = static_cast<System>(choose(*entry, system_names()));
    if (chart.system == System::cylindrical && chart.dim == 3) {
      entry->reject(R"(has the axes r and z; for r, phi and z, take "polar")");
    }
    if (chart.system == System::geographic && chart.dim != 2) {
      entry->reject(R"(has the two axes longitude and latitude; for a shell, take "spherical")");
    }
  }
  if (const auto list = table.find("spacing")) chart.logarithmic = read_spacing(*list, chart);
  if (table.find("mesh") && !chart.is_uniform()) {
    table.require(chart.is_curved() ? "coordinates" : "spacing").reject("is not for tetrahedra");
  }
  return chart;
}

void read_coordinates(const Entry& table, Scope& scope, Domain& domain) {
  const Chart& chart = domain.chart = scope.chart();
  if (chart.system == System::geographic) {
    constexpr double of_earth = 6371e3;
    // From 150 to -70 is eastwards across the date line.
    if (domain.lower[0] > 0 && domain.upper[0] < domain.lower[0]) domain.upper[0] += 360;
    domain.radius = scope.positive_number(table.get_or("radius", of_earth));
  } else if (const auto radius = table.find("radius")) {
    radius->reject(R"(is for coordinates = "geographic")");
  }
  if (const auto size = table.find("cell_size"); size && chart.logarithmic != 0) {
    size->reject("logarithmic cells have no one size; give 'cells'");
  }
  for (int axis = 0; axis < domain.dim; ++axis) {
    if (chart.has_radius() && chart.is_angle(axis)) close_angle(domain, axis);
    check_ends(table, domain, axis);
  }
}

void check_coordinates(const Entry& root, const Case& spec) {
  const Domain& domain = spec.domain;
  if (domain.chart.is_uniform()) return;
  const Entry entry =
      root.require("domain").require(domain.chart.is_curved() ? "coordinates" : "spacing");
  if (!spec.scheme.has_geometry) {
    entry.reject(spec.scheme.title +
                 R"( needs equal Cartesian cells; only method = "fv" has this)");
  }
  if (domain.chart.is_curved()) check_equation(entry, spec.equation);
  if (spec.equation.has_layers) entry.reject("an absorbing layer needs equal Cartesian cells");
  if (const auto list = root.find("point_source")) check_point_sources(*list, spec);
  if (const auto crs = root.require("domain").find("crs"); crs && domain.chart.is_curved()) {
    crs->reject("is the map projection of a flat domain");
  }
  for (int axis = 0; axis < domain.dim; ++axis) {
    if (!domain.chart.varies_along(axis)) continue;
    if (domain.periodic[axis]) {
      root.require("boundary")
          .reject(fmt::format("{} cannot be periodic, since the cells at its two ends differ",
                              axis_names[axis]));
    }
    if (domain.finest_cells(axis) > limits::tabulated_cells) {
      entry.reject(
          fmt::format("the finest level would have {} cells along {}, over the limit of {}",
                      domain.finest_cells(axis), axis_names[axis], limits::tabulated_cells));
    }
  }
}

void tabulate_metric(Case& spec) {
  Domain& domain = spec.domain;
  if (domain.chart.is_uniform()) return;
  // A mesh that is fine along an angle on purpose keeps those cells away from the axis.
  MergingLimits limits{0.5, 0.5};
  for (int angle = 0; angle < domain.dim && spec.equation.has("nonconservative_product"); ++angle) {
    for (int axis = 0; axis < 2 && cells_worth_merging(domain, angle, domain.levels) > 1; ++axis) {
      if (!domain.chart.scales(angle, axis)) continue;
      limits[axis] = std::min(limits[axis], narrowest_with_relief(spec, axis, angle));
    }
  }
  domain.metric = std::make_shared<const MetricTables>(domain, limits);
  domain.chart.merged = domain.metric->merged();
  if (domain.chart.merged == 0) return;
  // A group lies within a patch, so the patch's size bears on the result.
  domain.patch_sizes = {domain.patch};
  if (spec.always_reads_two_layers()) {
    spec.scheme.ghost_width = std::max(spec.scheme.ghost_width, 2);
  }
}

}  // namespace hugoniot
