#include "data/headed_table.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/error.hpp"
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

constexpr const char* gis_remedy =
    "in QGIS, run Extract Vertices, and export the result as CSV with GEOMETRY = AS_XYZ";

/// Refuses the files that users are likely to have in place of a table.
void check_is_table(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (find_name({".shp", ".gpkg", ".geojson", ".json", ".kml", ".kmz"}, ending) >= 0) {
    fail<InputError>("{} is a GIS layer, not a table; {}", file.string(), gis_remedy);
  }
  if (ending == ".param" || ending == ".fsp") {
    fail<InputError>(
        "{} holds several tables; copy the rows of the subfaults into a file of their own, under "
        "headings such as \"lat lon depth(km) slip(cm) rake strike dip t_rup t_ris\", and give "
        "the subfaults' 'length' and 'width' in the case",
        file.string());
  }
}

}  // namespace

HeadedTable::HeadedTable(const std::filesystem::path& file, bool is_metric)
    : is_metric_(is_metric) {
  check_is_table(file);
  TextLines lines(file);
  table_ = read_labelled_table(lines);
}

std::optional<std::size_t> HeadedTable::column(const Names& wanted) const {
  for (const std::string& word : wanted) {
    const auto count = std::ranges::count(table_.headings, word, meaning_of);
    if (count > 1) fail<InputError>("{} has {} columns for '{}'", table_.file, count, word);
    if (count == 1) {
      return std::ranges::find(table_.headings, word, meaning_of) - table_.headings.begin();
    }
  }
  return std::nullopt;
}

bool HeadedTable::has_unit(std::size_t column) const {
  return factor_to_si(table_.unit_above(column)) || is_metre(table_.unit_above(column));
}

double HeadedTable::factor_of(std::size_t column) const {
  const std::string unit = table_.unit_above(column);
  const auto to_metres = factor_to_si(unit);
  if (!to_metres) return seconds_in(unit).value_or(1);
  if (is_metric_) return *to_metres;
  fail<InputError>(
      "{}: the column {} is in {}, and the case's unit is not known; give lengths in the unit of "
      "the domain, and take {} out of the heading",
      table_.file, quote(table_.headings[column]), quote(unit), quote(unit));
}

std::vector<double> HeadedTable::required(std::size_t column) const {
  std::vector<double> values = table_.finite_column(column);
  const double factor = factor_of(column);
  for (double& value : values) value *= factor;
  return values;
}

std::vector<std::optional<double>> HeadedTable::optional(std::optional<std::size_t> column) const {
  std::vector<std::optional<double>> values(table_.rows());
  if (!column) return values;
  table_.check_column(*column);
  const double factor = factor_of(*column);
  for (std::size_t row = 0; row < table_.rows(); ++row) {
    if (std::isfinite(table_.at(row, *column))) values[row] = factor * table_.at(row, *column);
  }
  return values;
}

HeadedTable::Places HeadedTable::places() const {
  const auto longitude = column({"longitude", "lon", "long", "lng", "stlo"});
  const auto latitude = column({"latitude", "lat", "stla"});
  // Beside a longitude, "east" is a displacement.
  const auto x = column(longitude ? Names{"x", "easting"} : Names{"x", "easting", "east"});
  const auto y = column(latitude ? Names{"y", "northing"} : Names{"y", "northing", "north"});
  if (x && y) return {false, required(*x), required(*y)};
  if (longitude && latitude) return {true, required(*longitude), required(*latitude)};
  if (column({"wkt"})) fail<InputError>("{} has its places as WKT; {}", table_.file, gis_remedy);
  fail<InputError>(
      "{} needs a heading above each column, with x and y or with longitude and latitude",
      table_.file);
}

}  // namespace hugoniot
