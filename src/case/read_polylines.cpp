// Reads the lines of levees and cross-sections.
#include <numeric>

#include "base/error.hpp"
#include "case/limits.hpp"
#include "case/read_water.hpp"
#include "case/sections.hpp"
#include "case/zones.hpp"
#include "data/headed_table.hpp"

namespace hugoniot {
namespace {

Polyline line_in_case(const Entry& list, Scope& scope, bool has_crest) {
  Polyline line;
  for (const Entry& point : list.elements(limits::line_points)) {
    const std::vector<Entry> numbers = point.elements(limits::list_entries);
    if (numbers.size() != 2 && (numbers.size() != 3 || !has_crest)) {
      point.reject(has_crest ? "a point is [x, y] or [x, y, crest]" : "a point is [x, y]");
    }
    line.push_back({scope.number(numbers[0]), scope.number(numbers[1]),
                    numbers.size() == 3 ? scope.number(numbers[2]) : NAN});
  }
  return line;
}

/// Returns the column that names the lines. One that only numbers the rows is no such column.
std::optional<std::size_t> column_of_names(const HeadedTable& rows) {
  const TextTable& table = rows.table();
  for (const char* heading : {"line", "levee", "name", "lineid", "leveeid", "linename", "leveename",
                              "id", "fid", "objectid", "origfid"}) {
    const auto column = rows.column({heading});
    for (std::size_t row = 1; column && row < table.rows(); ++row) {
      const std::size_t entry = row * table.columns + *column;
      if (table.texts[entry] == table.texts[entry - table.columns]) return column;
    }
  }
  return std::nullopt;
}

/// An empty row may be a slip, or the end of a line as in GMT.
void check_rows_are_one_line(const TextTable& table) {
  const auto gap = [&](std::size_t row) { return table.lines[row] - table.lines[row - 1]; };
  for (std::size_t row = 2; row + 1 < table.rows(); ++row) {
    if (gap(row) <= gap(row - 1) || gap(row) <= gap(row + 1)) continue;
    fail<InputError>(
        "{}:{}: does a new line begin after the empty row? Add a column 'name' that tells the "
        "lines apart, or remove that row",
        table.file, table.lines[row]);
  }
}

/// A new line begins wherever the column of names changes.
std::vector<Polyline> lines_in_file(const std::filesystem::path& file, const Case& so_far) {
  const HeadedTable rows(file, is_metric(so_far));
  const TextTable& table = rows.table();
  const auto [are_geographic, firsts, seconds] = rows.places();
  const auto crests = rows.optional(
      rows.column({"crest", "crestheight", "crestelevation", "z", "elevation", "elev", "height"}));
  const auto names = column_of_names(rows);
  if (!names) check_rows_are_one_line(table);
  const auto name_at = [&](std::size_t row) { return table.texts[row * table.columns + *names]; };
  std::vector<Polyline> lines;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (row == 0 || (names && name_at(row) != name_at(row - 1))) lines.emplace_back();
    const Vector3 at = are_geographic ? place_on_earth(so_far, firsts[row], seconds[row]).at
                                      : Vector3{firsts[row], seconds[row], 0};
    lines.back().push_back({at[0], at[1], crests[row].value_or(NAN)});
  }
  return lines;
}

/// On a whole globe, each segment takes the shorter way, unless it goes exactly once round.
void settle_longitudes(const Domain& domain, Polyline& line) {
  const bool is_whole =
      domain.chart.system == System::geographic && domain.upper[0] - domain.lower[0] >= 360;
  const Polyline given = line;
  for (std::size_t n = 0; n < line.size(); ++n) {
    line[n] = in_turn_of(domain, given[n]);
    if (!is_whole || n == 0) continue;
    const double east = given[n][0] - given[n - 1][0];
    line[n][0] = line[n - 1][0] + (std::abs(east) == 360 ? east : std::remainder(east, 360));
  }
}

void give_crests(const Entry& table, Scope& scope, Polyline& line) {
  const std::optional<double> crest = number_at(table, "crest", scope);
  for (auto& [x, y, height] : line) {
    if (!std::isnan(height)) continue;
    if (!crest) {
      table.reject(
          fmt::format("the point at x = {:.10g}, y = {:.10g} has no height; give 'crest', in the "
                      "datum of the bed",
                      x, y));
    }
    height = *crest;
  }
}

}  // namespace

std::vector<Polyline> read_polylines(const Entry& table, Scope& scope,
                                     const std::filesystem::path& folder, const Case& so_far,
                                     bool has_crest) {
  std::vector<Polyline> lines;
  if (table.find("file")) {
    if (table.find("line")) table.reject("give 'line' or 'file', not both");
    const std::filesystem::path file = read_path(table, "file", folder);
    lines = at_entry(table, [&] { return lines_in_file(file, so_far); });
  } else {
    lines = {line_in_case(table.require("line"), scope, has_crest)};
  }
  for (Polyline& line : lines) {
    if (line.size() < 2) {
      table.reject(fmt::format("a line needs two points or more, and one has {}", line.size()));
    }
    settle_longitudes(so_far.domain, line);
    if (has_crest) give_crests(table, scope, line);
  }
  if (!any_line_crosses(lines, Region::of(so_far.domain))) table.reject("lies outside the domain");
  return lines;
}

}  // namespace hugoniot
