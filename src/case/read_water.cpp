#include "case/read_water.hpp"

#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "base/present.hpp"
#include "case/evaluator.hpp"
#include "case/limits.hpp"
#include "case/line_tables.hpp"
#include "case/schema.hpp"
#include "case/seafloor.hpp"
#include "case/sections.hpp"
#include "kernels/problem/water_tables.hpp"

namespace hugoniot {
namespace {

Expression times(const Expression& a, const Expression& b) { return make_operation("*", {a, b}); }

Expression read_forcing(const Entry& table, const char* key, Scope& scope, const Case& so_far) {
  const auto entry = table.find(key);
  if (!entry) return nullptr;
  require_water(*entry, so_far);
  return scope.expression(*entry);
}

void read_manning(const Entry& table, Scope& scope, Case& result) {
  Water& water = present(result.equation.water);
  double& parameter = result.equation.parameters[water.manning_parameter];
  const Entry entry = table.get_or("manning", parameter);
  const Expression value = scope.expression(entry);
  if (value->uses.time) entry.reject("may vary in space, but not in time");
  if (value->uses.space) {
    require_water(entry, result);
    water.manning_map = value;
    return;
  }
  if (value->value < 0 || !std::isfinite(value->value)) {
    entry.reject(fmt::format("must be at least 0, not {}", value->value));
  }
  water.manning = parameter = value->value;
}

/// Returns the stress of a wind at a height of 10 m, by Garratt's law with a cap on the drag.
std::vector<Expression> stress_of_wind(std::vector<Expression> wind) {
  constexpr double density_of_air = 1.225;
  Expression squares = times(wind[0], wind[0]);
  if (wind.size() > 1) squares = make_operation("+", {squares, times(wind[1], wind[1])});
  const Expression speed = make_operation("sqrt", {squares});
  const Expression garratt =
      make_operation("+", {make_number(0.75e-3), times(make_number(0.067e-3), speed)});
  const Expression drag = make_operation("min", {garratt, make_number(2.5e-3)});
  for (Expression& each : wind) {
    each = times(times(make_number(density_of_air), drag), times(speed, each));
  }
  return wind;
}

void read_weather(const Entry& table, Scope& scope, Case& result) {
  Water& water = present(result.equation.water);
  const auto wind = table.find("wind");
  const auto stress = table.find("wind_stress");
  if (wind && stress) stress->reject("takes the place of 'wind'; give only one of them");
  if (const auto vector = wind ? wind : stress) {
    require_water(*vector, result);
    for (const Entry& entry : scope.per_axis(*vector)) {
      water.stress.push_back(scope.expression(entry));
    }
    if (wind) water.stress = stress_of_wind(water.stress);
  }
  water.pressure = read_forcing(table, "air_pressure", scope, result);
  if (water.stress.empty() && !water.pressure) {
    if (const auto idle = table.find("water_density")) {
      idle->reject("needs a wind or an air pressure");
    }
    return;
  }
  const Entry density = table.get_or("water_density", 1025);
  scope.positive_number(density);
  const auto over_density = [&](Expression& term) {
    if (term) term = make_operation("/", {term, scope.expression(density)});
  };
  std::ranges::for_each(water.stress, over_density);
  over_density(water.pressure);
}

/// Returns the Coriolis parameter in the middle of a flat domain's map.
Expression coriolis_on_map(const Entry& entry, const Case& so_far) {
  const Domain& domain = so_far.domain;
  if (!so_far.geography->projection) {
    entry.reject(
        "a flat domain has a latitude only with domain.crs; or give the parameter f in 1/s");
  }
  const Vector3 middle{std::midpoint(domain.lower[0], domain.upper[0]),
                       std::midpoint(domain.lower[1], domain.upper[1]), 0};
  const double latitude = so_far.geography->projection->geographic(middle)[1];
  return make_number(2 * water::earth_rotation * std::sin(latitude * std::numbers::pi / 180));
}

/// Another planet turns at another rate, which the case must give.
void read_coriolis(const Entry& table, Scope& scope, Case& result) {
  Water& water = present(result.equation.water);
  const bool is_globe = result.domain.chart.system == System::geographic;
  const bool is_earth = is_metric(result) && std::abs(result.domain.radius - 6371e3) < 30e3;
  if (is_globe) table.get_or("coriolis", is_earth);
  const auto entry = table.find("coriolis");
  if (!entry) return;
  const bool is_switch = !entry->as_number() && !entry->as_text() && !entry->is_table();
  if (is_switch && !entry->truth()) return;
  require_water(*entry, result, 2);
  if (!is_switch) {
    water.coriolis = steady_expression(*entry, scope);
  } else if (is_globe) {
    water.turns_with_earth = true;
  } else {
    water.coriolis = coriolis_on_map(*entry, result);
  }
}

struct Sampled {
  Range range{HUGE_VAL, -HUGE_VAL};
  double mean = 0;
};

/// Samples an expression at the centres of some cells, and at some times.
Sampled sampled(const Entry& entry, const Case& spec, const Expression& expression) {
  const Domain& domain = spec.domain;
  const int columns = expression->uses.space ? std::min(domain.cells[0], 128) : 1;
  const int rows = expression->uses.space ? std::min(domain.cells[1], 128) : 1;
  const int moments = !expression->uses.time ? 1 : expression->uses.space ? 16 : 1024;
  Evaluator values(spec, {expression});
  Sampled found;
  for (int n = 0; n < columns * rows * moments; ++n) {
    const int column = n % columns * domain.cells[0] / columns;
    const int row = n / columns % rows * domain.cells[1] / rows;
    const Vector3 x{domain.coordinate(0, column + 0.5), domain.coordinate(1, row + 0.5), 0};
    const int moment = n / (columns * rows);
    const double time = spec.time.at_share(1.0 * moment / moments);
    const double value = values.at(x, time)[0];
    if (!std::isfinite(value)) {
      entry.reject(
          fmt::format("is {} at x = {:.8g}, y = {:.8g}, t = {:.8g}; does it leave a table there?",
                      value, x[0], x[1], time));
    }
    found.range = found.range.joined(Range::of(value));
    found.mean += value / (columns * rows * moments);
  }
  return found;
}

/// Refuses values that are negative, or that only a mistaken unit can give.
void check_values(const Entry& entry, const Case& spec, const Range& values, double most,
                  std::string_view remedy) {
  if (values.lower < 0) {
    entry.reject(fmt::format("must be at least 0, and reaches {}", values.lower));
  }
  if (!is_metric(spec) || values.upper <= most) return;
  entry.reject(fmt::format("reaches {:.4g}, {}", values.upper, remedy));
}

void check_forcing(const Entry& table, Case& spec) {
  constexpr const char* in_metres_per_second = "but its unit is m/s; divide mm/h by 3.6e6";
  Water& water = present(spec.equation.water);
  if (water.manning_map) {
    const Entry entry = table.require("manning");
    const Sampled found = sampled(entry, spec, water.manning_map);
    check_values(entry, spec, found.range, 10,
                 "which is no Manning's n; look up classes of land in [tables]");
    water.manning = spec.equation.parameters[water.manning_parameter] = found.mean;
  }
  if (water.rain) {
    const Entry entry = table.require("rain");
    const Sampled found = sampled(entry, spec, water.rain);
    check_values(entry, spec, found.range, 0.05, in_metres_per_second);
    // The heaviest minute on record had a third of this rate.
    check_values(entry, spec, Range::of(found.mean), 2e-3, in_metres_per_second);
  }
  if (water.pressure && is_metric(spec)) {
    // This is over the water's density, so an atmosphere in hPa is about 1.
    const Entry entry = table.require("air_pressure");
    const Range range = sampled(entry, spec, water.pressure).range;
    if (range.lower > 0.8 && range.upper < 1.1) {
      entry.reject("is in Pa; multiply hPa by 100, or give a file without units scale = 100");
    }
  }
  if (water.infiltration) {
    // An outlet may take water at any rate, but the whole ground cannot.
    const Entry entry = table.require("infiltration");
    const Sampled found = sampled(entry, spec, water.infiltration);
    check_values(entry, spec, {found.range.lower, found.mean}, 0.05, in_metres_per_second);
  }
}

/// A crest that was meant as a height above the ground would do nothing.
void check_levees_stand_out(const Entry& list, const Case& spec) {
  constexpr int samples = 16;
  Evaluator bed(spec, {spec.equation.fields[0]});
  for (const Polyline& levee : present(spec.equation.water).levees) {
    for (std::size_t n = 0; n < samples * (levee.size() - 1); ++n) {
      const double share = (static_cast<double>(n % samples) + 0.5) / samples;
      const auto at = [&](int k) {
        return std::lerp(levee[n / samples][k], levee[n / samples + 1][k], share);
      };
      if (at(2) > bed.at({at(0), at(1), 0}, 0)[0]) return;
    }
  }
  list.reject("all crests lie below the ground; give them in the datum of the bed");
}

/// The midpoint rule turns a current faithfully by a tenth of a radian.
void limit_step_by_rotation(const Entry& table, Case& spec) {
  Water& water = present(spec.equation.water);
  double fastest = water.turns_with_earth ? 2 * water::earth_rotation : 0;
  if (water.coriolis) {
    fastest = magnitude_of(sampled(table.require("coriolis"), spec, water.coriolis).range).upper;
  }
  if (fastest > 0) water.longest_step = (spec.scheme.order == 1 ? 0.01 : 0.1) / fastest;
}

}  // namespace

Names keys_of_water() {
  return {"coriolis",    "rain",         "infiltration", "wind",
          "wind_stress", "air_pressure", "water_density"};
}

void require_water(const Entry& entry, const Case& spec, int dim) {
  if (!spec.equation.water) entry.reject(R"(is for equation.name = "shallow_water")");
  if (!spec.counts_water()) entry.reject(R"(needs method = "fv")");
  if (spec.domain.dim < dim) entry.reject("needs a 2D domain");
}

void read_water(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                Case& result) {
  if (const auto list = root.find("seafloor")) read_seafloor(*list, scope, folder, result);
  if (const auto list = root.find("levee")) {
    require_water(*list, result, 2);
    for (const Entry& table : list->elements(limits::list_entries)) {
      allow_keys(table, {"line", "file", "crest"});
      std::ranges::move(read_polylines(table, scope, folder, result, true),
                        std::back_inserter(present(result.equation.water).levees));
    }
  }
  if (!result.equation.water) return;
  const Entry table = root.require("equation");
  read_manning(table, scope, result);
  result.equation.water->rain = read_forcing(table, "rain", scope, result);
  result.equation.water->infiltration = read_forcing(table, "infiltration", scope, result);
  read_weather(table, scope, result);
  read_coriolis(table, scope, result);
}

void complete_water(const Entry& root, Case& result) {
  if (!result.equation.water) return;
  Water& water = *result.equation.water;
  check_forcing(root.require("equation"), result);
  limit_step_by_rotation(root.require("equation"), result);
  if (water.seafloor) at_entry(root.require("seafloor"), [&] { complete_seafloor(result); });
  if (!water.levees.empty()) {
    check_levees_stand_out(root.require("levee"), result);
    for (const Polyline& levee : std::exchange(water.levees, {})) {
      std::ranges::move(with_periodic_images(result.domain, levee),
                        std::back_inserter(water.levees));
    }
    water.crest_table = result.add_kernel_table(
        at_entry(root.require("levee"), [&] { return crest_table(result.domain, water.levees); }));
  }
  if (!result.output.sections.empty()) {
    water.section_table =
        result.add_kernel_table(section_table(result.domain, result.output.sections));
  }
}

}  // namespace hugoniot
