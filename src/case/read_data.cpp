// Fields, and the rasters and series that expressions name.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "case/limits.hpp"
#include "case/read_rasters.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "data/dates.hpp"
#include "data/function_table.hpp"
#include "data/series.hpp"
#include "kernels/core/arguments.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

Column read_column(const Entry& entry, Scope& scope) {
  if (!entry.as_number()) return entry.text();
  return static_cast<int>(scope.integer(entry, 1, 1'000'000));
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

  /// Returns the date of t = 0, if a series has dates.
  std::optional<double> start() const { return start_; }

 private:
  SeriesRequest request_of(const Entry& table) {
    SeriesRequest request;
    if (const auto column = table.find("column")) request.column = read_column(*column, scope_);
    if (const auto time = table.find("time")) request.time = read_column(*time, scope_);
    request.start = date_at(table, "start");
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

bool is_metric(const Case& spec) {
  return spec.equation.water && std::abs(spec.equation.water->gravity - 9.81) < 0.2;
}

std::optional<double> date_at(const Entry& table, const char* key) {
  const auto entry = table.find(key);
  if (!entry) return std::nullopt;
  const auto date = parse_date(entry->as_text().value_or(""));
  if (!date) entry->reject(R"(expected a date in quotes, such as "2024-03-01 14:30")");
  return date;
}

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
  const auto begin = [&](std::size_t number) {
    all[number] = static_cast<double>(result.constants.size() + all.size());
  };
  SeriesLoader series_loader(scope, folder, result);
  std::vector<std::size_t> rasters;
  for (std::size_t number = 0; number < lookups.size(); ++number) {
    const auto& [entry, series, table, mosaic] = lookups[number];
    begin(number);
    if (table) {
      all.insert(all.end(), table->entries().begin(), table->entries().end());
      result.tables.emplace_back(entry.path(), table);
    } else if (mosaic) {
      mosaic->append_to(all);
    } else if (series.empty()) {
      rasters.push_back(number);
    } else {
      const Lattice lattice = series_loader.load(entry);
      result.series.push_back({series, lattice.axes[0].front(), lattice.axes[0].back()});
      lattice.append_to(all);
    }
  }
  // The zones set the resolution of a raster, and may read a series. The bed's map comes first.
  std::ranges::stable_partition(
      rasters, [&](std::size_t number) { return lookups[number].entry.path() == "fields.bed"; });
  RasterLoader loader(scope, folder, result, series_loader.start());
  for (const std::size_t number : rasters) {
    begin(number);
    loader.append(lookups[number].entry, static_cast<int>(result.constants.size() + number), all);
  }
}

}  // namespace hugoniot
