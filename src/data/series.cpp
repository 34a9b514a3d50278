#include "data/series.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "data/gap_marks.hpp"
#include "data/units.hpp"

namespace hugoniot {
namespace {

using enum TextTable::Kind;

bool is_headed_as_time(const TextTable& table, std::size_t column) {
  const Names words = table.words_above(column);
  // "T" may be a temperature, and "t_max" anything.
  if (!words.empty() && words[0] == "t") {
    return table.headings[column][0] == 't' && (words.size() == 1 || is_unit(words[1]));
  }
  return !words.empty() &&
         find_name({"time", "timestamp", "seconds", "minutes", "hours", "days"}, words[0]) >= 0;
}

std::size_t time_column(const TextTable& table) {
  const auto dated = std::ranges::find(table.kinds, date);
  if (dated != table.kinds.end()) return dated - table.kinds.begin();
  for (std::size_t column = 0; !table.headings.empty() && column < table.columns; ++column) {
    if (is_headed_as_time(table, column)) return column;
  }
  if (table.is_index(0) && table.columns > 2) {
    fail<InputError>(
        "{}: its first column may only count the rows; say with 'time' which has the times",
        table.file);
  }
  return 0;
}

/// A date may have its time of day in the next column.
bool continues_time(const TextTable& table, std::size_t time, std::size_t column) {
  return column == time + 1 && column < table.columns && table.kinds[time] == date &&
         table.kinds[column] == time_of_day;
}

std::size_t value_column(const TextTable& table, std::size_t time) {
  std::vector<std::size_t> others;
  for (std::size_t column = 0; column < table.columns; ++column) {
    const bool is_index = column < time && table.is_index(column);
    if (column != time && !is_index && !continues_time(table, time, column)) {
      others.push_back(column);
    }
  }
  if (others.size() == 1) return others[0];
  fail<InputError>("{} has {} columns; say which with 'column'", table.file, table.columns);
}

double time_factor(const TextTable& table, std::size_t time, const SeriesRequest& request) {
  if (request.time_scale) return *request.time_scale;
  const bool has_unit = table.kinds[time] == number && !table.headings.empty() &&
                        (!table.are_headings_doubtful || is_headed_as_time(table, time));
  for (const std::string& word : has_unit ? table.words_above(time) : Names{}) {
    const auto seconds = seconds_in(word);
    if (!seconds) continue;
    if (request.is_metric || *seconds == 1) return *seconds;
    fail<InputError>("{}: its times are in {}; set time_scale = {} for seconds, or 1 to keep them",
                     table.file, quote(word), *seconds);
  }
  return 1;
}

/// Returns the factor for the values. Units are never converted unasked, since the expression that
/// uses the series may convert them itself.
double value_factor(const TextTable& table, std::size_t column, const SeriesRequest& request) {
  if (request.scale) return *request.scale;
  const std::string unit = table.unit_above(column);
  if (const auto to_si = factor_to_si(unit); to_si && request.is_metric) {
    fail<InputError>("{}: its values are in {}; set scale = {} to convert them, or 1 to keep them",
                     table.file, quote(unit), *to_si);
  }
  return 1;
}

TimeSeries times_in(const TextTable& table, std::size_t time, const SeriesRequest& request) {
  TimeSeries series;
  const bool is_dated = table.kinds[time] == date;
  std::vector<double>& times = series.lattice.axes[0] =
      table.finite_column(time, is_dated ? date : number);
  if (continues_time(table, time, time + 1)) {
    std::ranges::transform(times, table.finite_column(time + 1, time_of_day), times.begin(),
                           std::plus());
  }
  if (request.start && !is_dated) {
    fail<InputError>("'start' is for dates, and {} has none", table.file);
  }
  if (is_dated) series.start = request.start.value_or(times[0]);
  const double factor = time_factor(table, time, request);
  for (std::size_t row = 0; row < times.size(); ++row) {
    times[row] = (times[row] - series.start.value_or(0)) * factor;
    if (row == 0 || times[row] > times[row - 1]) continue;
    fail<InputError>("{}:{}: the times in column {} must increase, but {} follows {}", table.file,
                     table.lines[row], time + 1, times[row], times[row - 1]);
  }
  return series;
}

}  // namespace

TimeSeries read_series(const TextTable& table, const SeriesRequest& request) {
  const std::size_t time = request.time ? table.find(*request.time) : time_column(table);
  const std::size_t chosen =
      request.column ? table.find(*request.column) : value_column(table, time);
  if (chosen == time) {
    fail<InputError>("{}: column {} holds the times; 'time' chooses another for them", table.file,
                     time + 1);
  }
  if (table.rows() < 2) fail<InputError>("{} has one row, and a series needs two", table.file);
  TimeSeries series = times_in(table, time, request);
  std::vector<double>& values = series.lattice.values = table.finite_column(chosen, number);
  blank_gap_marks(values, {values.size(), 1, 1}, request.gap_mark);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) continue;
    fail<InputError>(
        "{}:{}: {} marks a gap; fill or remove that row. If it is a true value, give another "
        "'gap_mark'",
        table.file, table.lines[row], table.at(row, chosen));
  }
  const double factor = value_factor(table, chosen, request);
  for (double& value : values) value *= factor;
  return series;
}

}  // namespace hugoniot
