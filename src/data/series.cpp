#include "data/series.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "data/text_table.hpp"

namespace hugoniot {
namespace {

std::size_t column_named(const TextTable& table, const std::string& file, const std::string& name) {
  if (table.headings.empty()) {
    fail<InputError>("{} has no heading for each of its {} columns; give the column's number", file,
                     table.columns);
  }
  const auto matches = [&](const std::string& heading) {
    return lower_case(heading) == lower_case(name);
  };
  const auto count = std::ranges::count_if(table.headings, matches);
  if (count == 0) {
    fail<InputError>("{} has no column {}; {}", file, quote(name), suggest(name, table.headings));
  }
  if (count > 1) fail<InputError>("{} has several columns {}; give its number", file, quote(name));
  return std::ranges::find_if(table.headings, matches) - table.headings.begin();
}

std::size_t find_column(const TextTable& table, const std::string& file, const Column& column) {
  if (const auto* name = std::get_if<std::string>(&column)) return column_named(table, file, *name);
  const auto* number = std::get_if<int>(&column);
  if (number == nullptr && table.columns > 2) {
    fail<InputError>("{} has {} columns; say which with 'column'", file, table.columns);
  }
  const std::size_t wanted = number != nullptr ? *number : 2;
  if (wanted > table.columns) {
    fail<InputError>("{} has {} columns, and so no column {}", file, table.columns, wanted);
  }
  return wanted - 1;
}

}  // namespace

Lattice read_series(const std::filesystem::path& file, const Column& column) {
  TextLines lines(file);
  const TextTable table = read_table(lines);
  const std::size_t chosen = find_column(table, lines.name(), column);
  if (chosen == 0) fail<InputError>("{}: the first column must hold the times", lines.name());
  for (const std::size_t used : {std::size_t{0}, chosen}) table.check_column(used, lines.name());
  if (table.rows() < 2) fail<InputError>("{} has one row, and a series needs two", lines.name());
  Lattice series;
  std::vector<double>& times = series.axes[0] = {};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double time = table.at(row, 0);
    if (!std::isfinite(time) || !std::isfinite(table.at(row, chosen))) {
      fail<InputError>("{}:{}: column {} is empty or not finite", lines.name(), table.lines[row],
                       std::isfinite(time) ? chosen + 1 : 1);
    }
    if (row > 0 && time <= times.back()) {
      fail<InputError>("{}:{}: the times in the first column must increase, but {} follows {}",
                       lines.name(), table.lines[row], time, times.back());
    }
    times.push_back(time);
    series.values.push_back(table.at(row, chosen));
  }
  return series;
}

}  // namespace hugoniot
