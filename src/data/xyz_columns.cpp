#include "data/xyz_columns.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace hugoniot {
namespace {

struct Headed {
  std::size_t place;
  /// The axis that the column's heading names, or -1.
  int axis;
};

std::vector<Headed> headed_columns(const TextTable& table) {
  std::vector<Headed> all;
  for (std::size_t place = 0; place < table.columns; ++place) {
    if (table.is_index(place) && table.columns > 2) continue;
    Headed& column = all.emplace_back(Headed{place, -1});
    for (const std::string& word : table.words_above(place)) {
      if (column.axis < 0) column.axis = axis_named(word);
    }
  }
  // "point_x" and "point_y" name axes, but a lone "velocity_x" in the last column is the value.
  const auto is_compound = [&](const Headed& column) {
    return column.axis >= 0 && axis_named(table.words_above(column.place)[0]) < 0;
  };
  if (std::ranges::count_if(all, is_compound) == 1 && is_compound(all.back())) all.back().axis = -1;
  // Surveyors write N and E for northing and easting; n alone is Manning's coefficient.
  const auto lettered = [&](const char* letter) {
    return std::ranges::find_if(all, [&](const Headed& column) {
      const Names words = table.words_above(column.place);
      return !words.empty() && words[0] == letter;
    });
  };
  if (lettered("e") != all.end() && lettered("n") != all.end()) {
    lettered("e")->axis = 0;
    lettered("n")->axis = 1;
  }
  return all;
}

/// The value is in the one column that names no axis, or else in the last that names z.
std::optional<XyzColumns> by_headings(std::vector<Headed> columns) {
  const auto unnamed = std::ranges::count(columns, -1, &Headed::axis);
  const auto value =
      std::ranges::find(columns.rbegin(), columns.rend(), unnamed == 0 ? 2 : -1, &Headed::axis);
  if (unnamed > 1 || value == columns.rend()) return std::nullopt;
  const std::size_t of_value = value->place;
  columns.erase(std::next(value).base());
  std::ranges::sort(columns, {}, &Headed::axis);
  if (std::ranges::adjacent_find(columns, {}, &Headed::axis) != columns.end()) return std::nullopt;
  XyzColumns chosen;
  for (const Headed& column : columns) {
    chosen.directions[chosen.places.size()] = column.axis;
    chosen.places.push_back(column.place);
  }
  chosen.places.push_back(of_value);
  return chosen;
}

/// Returns whether the columns may be taken in order: no heading contradicts that, and one confirms
/// it unless the headings are absent or doubtful, or there are only two columns.
bool is_in_order(const TextTable& table, const std::vector<Headed>& columns) {
  bool is_confirmed = table.headings.empty() || table.are_headings_doubtful || columns.size() == 2;
  for (int n = 0; n + 1 < std::ssize(columns); ++n) {
    if (columns[n].axis >= 0 && columns[n].axis != n) return false;
    is_confirmed |= columns[n].axis == n;
  }
  return is_confirmed;
}

}  // namespace

XyzColumns choose_xyz_columns(const TextTable& table, const RasterRequest& request) {
  XyzColumns chosen;
  for (const Column& column : request.columns) chosen.places.push_back(table.find(column));
  if (!chosen.places.empty()) return chosen;
  const std::vector<Headed> columns = headed_columns(table);
  if (columns.size() < 2 || std::ssize(columns) > request.dim + 1) {
    fail<InputError>(
        "{} has {} columns and no ESRI header; list those of the coordinates and of the value in "
        "'columns', such as [1, 2]",
        table.file, table.columns);
  }
  const bool is_profile_of_z = columns.size() == 2 && columns[0].axis < 0 && columns[1].axis == 2;
  if (const auto found = by_headings(columns); found && !is_profile_of_z) return *found;
  if (!is_in_order(table, columns)) {
    fail<InputError>(
        "{}: its headings ({}) do not say which column is x; list those of the coordinates, x "
        "first, and of the value in 'columns'",
        table.file, join(table.headings));
  }
  for (const Headed& column : columns) chosen.places.push_back(column.place);
  return chosen;
}

}  // namespace hugoniot
