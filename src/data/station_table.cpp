#include "data/station_table.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "data/text_table.hpp"
#include "data/units.hpp"

namespace hugoniot {
namespace {

/// Returns what a heading says in lower case, without marks, a unit and words such as "station".
/// So "Station depth (m)" is "depth", while "basin depth" and "Z1.0" are other things.
std::string meaning_of(const std::string& heading) {
  std::string text = lower_case(heading.substr(0, heading.find_first_of("([")));
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  const std::vector<std::string_view> cells = split_cells(text, ' ');
  Names words(cells.begin(), cells.end());
  if (words.size() > 1 && is_unit(words.back())) words.pop_back();
  if (words.size() > 1 && find_name({"station", "sensor", "site", "utm"}, words[0]) >= 0) {
    words.erase(words.begin());
  }
  return join(words, "");
}

class StationReader {
 public:
  StationReader(TextTable table, bool is_metric)
      : table_(std::move(table)), is_metric_(is_metric) {}

  StationTable read() const {
    const auto longitude = column({"longitude", "lon", "long", "lng", "stlo"});
    const auto latitude = column({"latitude", "lat", "stla"});
    // Beside a longitude, "east" is a displacement.
    const auto x = column(longitude ? Names{"x", "easting"} : Names{"x", "easting", "east"});
    const auto y = column(latitude ? Names{"y", "northing"} : Names{"y", "northing", "north"});
    const bool is_geographic = !x || !y;
    const auto first = is_geographic ? longitude : x;
    const auto second = is_geographic ? latitude : y;
    if (!first || !second) {
      fail<InputError>(
          "{} needs a heading above each column, with x and y or with longitude and latitude",
          table_.file);
    }
    const Names names = station_names();
    const auto firsts = required(*first);
    const auto seconds = required(*second);
    const auto zs = optional(column({"z"}));
    const auto elevations =
        optional(column({"elevation", "elev", "height", "alt", "altitude", "stel"}));
    const auto depths = optional(column({"depth", "burial", "stdp"}));
    StationTable result{is_geographic, {}};
    // A network's table has a row for each period of a station.
    const bool has_periods = column({"starttime", "startdate", "start"}).has_value();
    std::map<std::string, std::size_t> first_rows;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const std::string origin = fmt::format("{}:{}", table_.file, table_.lines[row]);
      const std::size_t first_row = first_rows.try_emplace(names[row], row).first->second;
      const auto place = [&](std::size_t n) {
        return std::tuple(firsts[n], seconds[n], depths[n]);
      };
      if (first_row == row) {
        result.stations.push_back(
            {names[row], origin, firsts[row], seconds[row], zs[row], elevations[row], depths[row]});
      } else if (!has_periods || place(row) != place(first_row)) {
        fail<InputError>("{}: {} is used twice, also on line {}{}; keep one row, or rename it",
                         origin, quote(names[row]), table_.lines[first_row],
                         has_periods ? " for another place or depth" : "");
      }
    }
    return result;
  }

 private:
  /// Returns the column whose heading has the earliest of these meanings.
  std::optional<std::size_t> column(const Names& wanted) const {
    for (const std::string& word : wanted) {
      const auto count = std::ranges::count(table_.headings, word, meaning_of);
      if (count > 1) fail<InputError>("{} has {} columns for '{}'", table_.file, count, word);
      if (count == 1) {
        return std::ranges::find(table_.headings, word, meaning_of) - table_.headings.begin();
      }
    }
    return std::nullopt;
  }

  double factor_of(std::size_t column) const {
    const std::string unit = table_.unit_above(column);
    const auto to_metres = factor_to_si(unit);
    if (!to_metres || is_metric_) return to_metres.value_or(1);
    fail<InputError>(
        "{}: the column {} is in {}, and the case's unit is not known; give lengths in the unit of "
        "the domain, and take {} out of the heading",
        table_.file, quote(table_.headings[column]), quote(unit), quote(unit));
  }

  std::vector<double> required(std::size_t column) const {
    std::vector<double> values = table_.finite_column(column);
    const double factor = factor_of(column);
    for (double& value : values) value *= factor;
    return values;
  }

  std::vector<std::optional<double>> optional(std::optional<std::size_t> column) const {
    std::vector<std::optional<double>> values(table_.rows());
    if (!column) return values;
    table_.check_column(*column);
    const double factor = factor_of(*column);
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (std::isfinite(table_.at(row, *column))) values[row] = factor * table_.at(row, *column);
    }
    return values;
  }

  /// Returns names such as "CI.PAS", or else the numbers of the rows.
  Names station_names() const {
    const auto network = column({"network", "networkcode", "net"});
    const auto name = name_column();
    Names names;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const auto text = [&](std::size_t n) { return table_.texts[row * table_.columns + n]; };
      const bool has_network = network && network != name && !text(*network).empty();
      names.push_back((has_network ? text(*network) + "." : "") +
                      (name ? text(*name) : std::to_string(row + 1)));
    }
    return names;
  }

  std::optional<std::size_t> name_column() const {
    if (const auto headed =
            column({"station", "sta", "code", "stationcode", "stationid", "stationname", "name",
                    "id", "site", "receiver", "gauge", "probe", "label"})) {
      return headed;
    }
    // A first column of words has the names, whatever its heading.
    return table_.faults[0].empty() ? std::nullopt : std::optional<std::size_t>(0);
  }

  TextTable table_;
  bool is_metric_;
};

}  // namespace

StationTable read_station_table(const std::filesystem::path& file, bool is_metric) {
  TextLines lines(file);
  return StationReader(read_labelled_table(lines), is_metric).read();
}

}  // namespace hugoniot
