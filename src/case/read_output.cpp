#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/limits.hpp"
#include "case/read_water.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "case/spacetime.hpp"

namespace hugoniot {
namespace {

std::vector<Entry> list_of(const Entry& table, const std::string& key) {
  const auto entry = table.find(key);
  return entry ? entry->elements(limits::list_entries) : std::vector<Entry>{};
}

using TakenNames = std::set<std::string>;

std::string read_name(const Entry& table, TakenNames& taken) {
  const Entry entry = table.require("name");
  take_name(entry, entry.text(), taken);
  return entry.text();
}

/// Returns the number of finest cells that the line spans along its dominant axis.
std::int64_t cells_passed(const Line& line, const Domain& domain) {
  double most = 1;
  for (int axis = 0; axis < domain.dim; ++axis) {
    const auto cells_to = [&](double x) { return domain.cells_to(axis, x, domain.levels); };
    most = std::max(most, std::abs(cells_to(line.to[axis]) - cells_to(line.from[axis])));
  }
  return std::min<std::int64_t>(std::llround(most), limits::line_points);
}

std::vector<Line> read_lines(const Entry& output, Scope& scope, const Case& so_far) {
  constexpr std::int64_t points_in_tetrahedra = 1000;
  const Domain& domain = so_far.domain;
  std::vector<Line> lines;
  TakenNames taken;
  for (const Entry& table : list_of(output, "line")) {
    allow_keys(table, {"name", "from", "to", "points"});
    Line line{read_name(table, taken), read_point(table.require("from"), scope, domain),
              read_point(table.require("to"), scope, domain)};
    line.points = static_cast<int>(
        scope.integer(table.get_or("points", so_far.tetrahedra ? points_in_tetrahedra
                                                               : cells_passed(line, domain)),
                      1, limits::line_points));
    lines.push_back(line);
  }
  return lines;
}

std::vector<Probe> read_probes(const Entry& output, const std::string& key, Scope& scope,
                               const Domain& domain) {
  std::vector<Probe> probes;
  TakenNames taken;
  for (const Entry& table : list_of(output, key)) {
    allow_keys(table, {"name", "at"});
    probes.push_back({read_name(table, taken), read_point(table.require("at"), scope, domain)});
  }
  return probes;
}

void add_stations(const Entry& output, const std::filesystem::path& folder, Case& so_far,
                  std::vector<Probe>& probes) {
  std::ranges::move(read_stations(output, folder, so_far), std::back_inserter(probes));
  const Entry entry = output.require("stations");
  TakenNames taken;
  for (const Probe& probe : probes) take_name(entry, probe.name, taken);
}

/// Returns the quantities that can have a running maximum: the variables and vector magnitudes.
std::vector<Tracked> trackable(const Variables& variables) {
  std::vector<Tracked> all;
  for (const auto& [name, column] : variables.evolving()) all.push_back({name, {column}});
  for (const auto& [name, column] : variables.evolving()) {
    const Variable::Kind kind = variables.at(column).kind;
    if (kind != Variable::Kind::vector && kind != Variable::Kind::vector3) continue;
    if (name.ends_with("_x")) all.push_back({name.substr(0, name.size() - 2), {}, true});
    all.back().columns.push_back(column);
  }
  return all;
}

std::vector<Tracked> read_maxima(const Entry& table, Variables& variables,
                                 const std::vector<NamedExpression>& derived) {
  std::vector<Tracked> all;
  all.reserve(derived.size());
  for (const auto& [name, value, text] : derived) all.push_back({name, {}, false, value});
  std::ranges::move(trackable(variables), std::back_inserter(all));
  Names names;
  for (const Tracked& each : all) names.push_back(each.name);
  std::vector<Tracked> maxima;
  for (const Entry& entry : list_of(table, "maxima")) {
    const Tracked& chosen = all[choose(entry, names)];
    if (std::ranges::count(maxima, chosen.name, &Tracked::name) > 0) continue;
    const std::string name = "max_" + chosen.name;
    if (find_name(variables.shown_names(), name) >= 0) {
      entry.reject(fmt::format("there is a variable {} already", name));
    }
    maxima.push_back(chosen);
    variables.maxima.push_back({name});
  }
  return maxima;
}

bool read_diagnostics(const Entry& table, Case& so_far) {
  EquationSpec& equation = so_far.equation;
  const auto entry = table.find("diagnostics");
  if (!entry || !entry->truth()) return false;
  if (equation.diagnostics.empty()) entry->reject("this equation has none");
  require_resident(*entry, so_far.compute);
  for (const Component& diagnostic : equation.diagnostics) {
    if (find_name(equation.variables.shown_names(), diagnostic.name) < 0) continue;
    entry->reject(fmt::format("there is a variable {} already", diagnostic.name));
  }
  equation.variables.diagnostics = equation.diagnostics;
  return true;
}

double read_interval(const Entry& entry, Scope& scope, const Time& time,
                     double most = limits::output_times) {
  const double every = scope.positive_number(entry);
  if (!time.steps && time.duration_or(0) / every > most) {
    entry.reject(fmt::format("gives {:.3g} output times, over the limit of {}",
                             time.duration_or(0) / every, most));
  }
  return every;
}

void read_output_of_tetrahedra(const Entry& table, Scope& scope, const Case& so_far,
                               Output& output) {
  if (const Entry outlines = table.get_or("show_patches", false); outlines.truth()) {
    outlines.reject("tetrahedra have no patches");
  }
  const bool has_faults = !so_far.tetrahedra->faults.empty();
  output.ground_motion = table.get_or("ground_motion", false).truth();
  if (output.ground_motion) {
    so_far.geography->require_vertical(table.require("ground_motion").origin());
  }
  output.surface = table.get_or("surface", output.ground_motion).truth();
  if (output.ground_motion && !output.surface) {
    table.require("surface").reject("output.ground_motion is written there, so it must be true");
  }
  for (const Entry& entry : list_of(table, "variables")) {
    output.variables.push_back(lower_case(entry.text()));
    output.variables_origin = table.require("variables").origin();
  }
  output.moment_rate = has_faults;
  output.fault = table.get_or("fault", has_faults).truth();
  output.subdivisions =
      static_cast<int>(scope.integer(table.get_or("subdivisions", 1), 1, limits::subdivisions));
  output.fault_probes = read_probes(table, "fault_probe", scope, so_far.domain);
  if (has_faults || (!output.fault && output.fault_probes.empty())) return;
  table.require(output.fault ? "fault" : "fault_probe").reject("the case has no [fault]");
}

}  // namespace

void take_name(const Entry& entry, const std::string& name, std::set<std::string>& taken) {
  const auto forbidden = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  if (name.empty() || name.size() > 100 || std::ranges::any_of(name, forbidden)) {
    entry.reject(fmt::format(
        "{} becomes part of a file name, so it has 1 to 100 characters and no slash or control "
        "character",
        quote(name)));
  }
  if (!taken.insert(name).second) entry.reject(fmt::format("{} is used twice", quote(name)));
}

Output read_output(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                   Case& so_far) {
  Output output;
  if (so_far.tetrahedra) read_output_of_tetrahedra(table, scope, so_far, output);
  Variables& variables = so_far.equation.variables;
  output.derived = so_far.output.derived;
  output.maxima = read_maxima(table, variables, output.derived);
  read_output_of_water(table, scope, folder, so_far, output);
  output.diagnostics = read_diagnostics(table, so_far);
  for (const NamedExpression& derived : output.derived) {
    if (find_name(variables.shown_names(), derived.name) >= 0) {
      table.require("derived").require(derived.name).reject("there is such a variable already");
    }
    variables.diagnostics.push_back({derived.name});
  }
  if (const auto every = table.find("every")) {
    output.every = read_interval(*every, scope, so_far.time);
  }
  if (so_far.spacetime) output.tables = so_far.spacetime->table_files();
  read_history(table, scope, so_far, output);
  output.fields = table.get_or("fields", true).truth();
  output.vectors = table.get_or("vectors", true).truth();
  read_images(table, scope, so_far, output);
  output.show_patches = table.get_or("show_patches", false).truth();
  output.lines = read_lines(table, scope, so_far);
  output.probes = read_probes(table, "probe", scope, so_far.domain);
  if (table.find("stations")) add_stations(table, folder, so_far, output.probes);
  if (const auto every = table.find("probe_every")) {
    output.probe_every = read_interval(*every, scope, so_far.time, limits::probe_rows);
  }
  const bool has_points =
      output.fields || output.surface || !output.lines.empty() || !output.images.empty();
  if (so_far.tetrahedra && !output.maxima.empty() && !has_points) {
    table.require("maxima").reject(
        "on tetrahedra they are kept where an output shows them, and there is none; set "
        "output.surface or output.fields, or add a line or an image");
  }
  return output;
}

Checkpoints read_checkpoints(const Entry& table, Scope& scope, const Time& time) {
  Checkpoints checkpoints;
  if (const auto every = table.find("every")) {
    checkpoints.every = read_interval(*every, scope, time);
  }
  if (const auto steps = table.find("every_steps")) {
    checkpoints.every_steps = scope.integer(*steps, 1, limits::steps);
  }
  if (const auto keep = table.find("keep")) {
    checkpoints.keep = static_cast<int>(scope.integer(*keep, 1, limits::output_times));
  }
  return checkpoints;
}

}  // namespace hugoniot
