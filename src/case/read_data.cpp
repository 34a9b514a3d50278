// Fields, and the rasters and series that expressions name.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "data/dates.hpp"
#include "data/function_table.hpp"
#include "data/raster.hpp"
#include "data/series.hpp"
#include "kernels/core/arguments.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

/// Reads one number for each of the raster's axes.
std::array<double, 3> read_per_axis(const Entry& list, Scope& scope, double otherwise) {
  std::array<double, 3> values{otherwise, otherwise, otherwise};
  const std::vector<Entry> elements = list.elements(scope.dim());
  if (std::ssize(elements) < std::min(scope.dim(), 2)) list.reject("needs a number for each axis");
  for (std::size_t axis = 0; axis < elements.size(); ++axis) {
    values[axis] = scope.number(elements[axis]);
  }
  return values;
}

Column read_column(const Entry& entry, Scope& scope) {
  if (!entry.as_number()) return entry.text();
  return static_cast<int>(scope.integer(entry, 1, 1'000'000));
}

std::vector<Column> read_columns(const Entry& list, Scope& scope) {
  std::vector<Column> columns;
  for (const Entry& entry : list.elements(4)) columns.push_back(read_column(entry, scope));
  if (columns.size() < 2) list.reject("needs those of the coordinates, and then that of the value");
  return columns;
}

std::optional<double> number_at(const Entry& table, const char* key, Scope& scope) {
  const auto entry = table.find(key);
  return entry ? std::optional(scope.number(*entry)) : std::nullopt;
}

/// Returns whether the case is known to be in SI units, which only shallow water's gravity shows.
bool is_metric(const Case& spec) {
  return spec.equation.water && std::abs(spec.equation.water->gravity - 9.81) < 0.2;
}

void describe_domain(const Case& spec, RasterRequest& request) {
  const Domain& domain = spec.domain;
  request.dim = domain.dim;
  request.lower = domain.lower;
  request.upper = domain.upper;
  // A mesh from a file has no cell size, so a raster must cover it to within 1% of its extent.
  const double share = spec.tetrahedra && spec.tetrahedra->file ? 0.02 : 1;
  for (int axis = 0; axis < domain.dim; ++axis) {
    const int last = domain.finest_cells(axis) - 1;
    request.lower_spacing[axis] = share * domain.width(axis, 0, domain.levels);
    request.upper_spacing[axis] = share * domain.width(axis, last, domain.levels);
    request.is_logarithmic[axis] = domain.chart.is_logarithmic(axis);
  }
  if (domain.levels == 0) request.cells = domain.cells;
  request.nodes = domain.nodes;
  if (request.is_by_depth) request.upper[2] -= std::exchange(request.lower[2], 0);
}

Lattice load_raster(const Entry& table, Scope& scope, const fs::path& folder, const Case& spec) {
  allow_keys(table, {"file", "variable", "columns", "scale", "gap_mark", "registration", "origin",
                     "stretch", "extend", "vertical"});
  RasterRequest request;
  request.file = read_path(table, "file", folder);
  if (const auto name = table.find("variable")) request.variable = name->text();
  if (const auto list = table.find("columns")) request.columns = read_columns(*list, scope);
  request.scale = number_at(table, "scale", scope);
  request.gap_mark = number_at(table, "gap_mark", scope);
  if (const auto extend = table.find("extend")) request.extends = extend->truth();
  if (const auto kind = table.find("registration")) {
    request.registration = static_cast<Registration>(choose(*kind, {"cell", "node"}));
  }
  if (const auto origin = table.find("origin")) request.origin = read_per_axis(*origin, scope, 0);
  if (const auto stretch = table.find("stretch")) {
    request.stretch = read_per_axis(*stretch, scope, 1);
  }
  request.is_metric = is_metric(spec);
  request.is_elevation = spec.equation.water && table.path() == "fields.bed";
  request.is_by_depth = Scope::is_by_depth(table);
  describe_domain(spec, request);
  return at_entry(table, [&] { return read_raster(request); });
}

/// Loads series, and parses each file only once.
class SeriesLoader {
 public:
  SeriesLoader(Scope& scope, fs::path folder, const Case& spec)
      : scope_(scope), folder_(std::move(folder)), is_metric_(is_metric(spec)) {}

  Lattice load(const Entry& table) {
    if (!table.is_table()) {
      table.reject_type(R"(a table such as { file = "wave.txt", column = 2 })");
    }
    allow_keys(table, {"file", "column", "time", "scale", "time_scale", "start", "gap_mark"});
    const fs::path file = read_path(table, "file", folder_);
    const SeriesRequest request = request_of(table);
    auto [series, start] = at_entry(table, [&] { return read_series(table_in(file), request); });
    if (start && start_.value_or(*start) != *start) {
      table.reject(
          "its t = 0 is at another date than that of an earlier series; give all the same 'start'");
    }
    if (start) start_ = start;
    return series;
  }

 private:
  SeriesRequest request_of(const Entry& table) {
    SeriesRequest request;
    if (const auto column = table.find("column")) request.column = read_column(*column, scope_);
    if (const auto time = table.find("time")) request.time = read_column(*time, scope_);
    if (const auto start = table.find("start")) {
      request.start = parse_date(start->as_text().value_or(""));
      if (!request.start) start->reject(R"(expected a date in quotes, such as "2024-03-01 14:30")");
    }
    request.scale = number_at(table, "scale", scope_);
    request.time_scale = number_at(table, "time_scale", scope_);
    request.gap_mark = number_at(table, "gap_mark", scope_);
    request.is_metric = is_metric_;
    return request;
  }

  const TextTable& table_in(const fs::path& file) {
    if (!tables_.contains(file)) {
      TextLines lines(file);
      tables_[file] = read_table(lines);
    }
    return tables_[file];
  }

  Scope& scope_;
  fs::path folder_;
  bool is_metric_;
  std::map<fs::path, TextTable> tables_;
  std::optional<double> start_;
};

}  // namespace

fs::path read_path(const Entry& table, const std::string& key, const fs::path& folder) {
  std::error_code unreadable;
  const fs::path given = fs::absolute(folder / table.require(key).text());
  const fs::path resolved = fs::weakly_canonical(given, unreadable);
  table.assign(key, (unreadable ? given : resolved).string());
  return table.require(key).text();
}

std::shared_ptr<const FunctionTable> load_table(const Entry& table, Scope& scope,
                                                const fs::path& folder) {
  if (!table.is_table()) table.reject_type(R"(a table such as { file = "cooling.csv" })");
  allow_keys(table, {"file", "columns", "log", "outside"});
  const fs::path file = read_path(table, "file", folder);
  FunctionRequest request;
  request.name = table.path().substr(table.path().find('.') + 1);
  if (const auto list = table.find("columns")) {
    request.columns = read_columns(*list, scope);
  }
  if (const auto list = table.find("log")) {
    request.logarithmic.clear();
    for (const Entry& entry : list->elements(4)) request.logarithmic.push_back(entry.truth());
  }
  request.outside = static_cast<lookup::Outside>(
      choose(table.get_or("outside", "fail"), {"fail", "nearest", "zero", "extend"}));
  return at_entry(table, [&] {
    TextLines lines(file);
    return std::make_shared<const FunctionTable>(read_table(lines), request);
  });
}

void read_fields(const Entry& root, Scope& scope, Case& result) {
  EquationSpec& equation = result.equation;
  for (std::size_t n = equation.fields.size(); n < equation.variables.fields.size(); ++n) {
    const Component& field = equation.variables.fields[n];
    if (!field.defaults_to_zero() && !root.find("fields")) {
      root.reject("the section [fields] is missing; the equation has " +
                  join(names_of(equation.variables.fields)));
    }
    const Entry table = root.get_or_table("fields");
    const Entry entry =
        field.defaults_to_zero() ? table.get_or(field.name, 0) : table.require(field.name);
    equation.fields.push_back(scope.field(entry, field.name));
    check_sign(table, field, equation.fields.back());
  }
}

void read_lookups(Scope& scope, const fs::path& folder, Case& result) {
  std::vector<double>& all = result.lookups;
  const std::vector<Scope::Lookup> lookups = scope.lookups();
  all.resize(lookups.size());
  SeriesLoader loader(scope, folder, result);
  for (std::size_t number = 0; number < lookups.size(); ++number) {
    const auto& [entry, series, table] = lookups[number];
    all[number] = static_cast<double>(result.constants.size() + all.size());
    if (table) {
      all.insert(all.end(), table->entries().begin(), table->entries().end());
      result.tables.emplace_back(entry.path(), table);
      continue;
    }
    const Lattice lattice =
        series.empty() ? load_raster(entry, scope, folder, result) : loader.load(entry);
    if (!series.empty()) {
      result.series.push_back({series, lattice.axes[0].front(), lattice.axes[0].back()});
    }
    lattice.append_to(all);
  }
}

}  // namespace hugoniot
