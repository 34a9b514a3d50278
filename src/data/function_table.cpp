#include "data/function_table.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/lattice.hpp"

namespace hugoniot {
namespace {

using Values = std::vector<double>;

bool has_numbers(const TextTable& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!std::isnan(table.at(row, column))) return true;
  }
  return false;
}

/// Returns all columns but a row index and descriptions. The value's is last, which is the one that
/// is headed by the table's name if there is one.
std::vector<std::size_t> default_columns(const TextTable& table, const std::string& name) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns; ++column) {
    if (!table.is_index(column) && has_numbers(table, column)) columns.push_back(column);
  }
  std::ranges::stable_partition(columns, [&](std::size_t column) {
    return table.headings.empty() || table.are_headings_doubtful ||
           lower_case(table.headings[column]) != lower_case(name);
  });
  return columns;
}

/// Returns the variables' columns, and then the value's.
std::vector<Values> columns_of(const TextTable& table, const FunctionRequest& request) {
  std::vector<std::size_t> places;
  places.reserve(request.columns.size());
  for (const Column& column : request.columns) places.push_back(table.find(column));
  if (places.empty()) places = default_columns(table, request.name);
  std::vector<Values> columns;
  columns.reserve(places.size());
  for (const std::size_t place : places) columns.push_back(table.finite_column(place));
  if (columns.size() < 2 || columns.size() > 4) {
    fail<InputError>(
        "{} has {} column{}, and a table needs one to three variables and then the value; choose "
        "them with 'columns'",
        table.file, columns.size(), columns.size() == 1 ? "" : "s");
  }
  return columns;
}

Values distinct(Values values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

/// Returns the values in the lattice's order. Every node needs one, and may repeat only that one.
Values on_lattice(const TextTable& table, const std::vector<Values>& columns,
                  const std::vector<Values>& nodes) {
  double count = 1;
  for (const Values& along : nodes) count *= static_cast<double>(along.size());
  Values values(count <= static_cast<double>(table.rows()) ? static_cast<std::size_t>(count) : 0,
                NAN);
  for (std::size_t row = 0; row < table.rows() && !values.empty(); ++row) {
    std::size_t place = 0;
    for (std::size_t axis = nodes.size(); axis-- > 0;) {
      const auto node = std::ranges::lower_bound(nodes[axis], columns[axis][row]);
      place = place * nodes[axis].size() + (node - nodes[axis].begin());
    }
    if (!std::isnan(values[place]) && values[place] != columns.back()[row]) {
      fail<InputError>("{}:{}: an earlier row has another value at the same place", table.file,
                       table.lines[row]);
    }
    values[place] = columns.back()[row];
  }
  if (values.empty() || std::ranges::any_of(values, [](double each) { return std::isnan(each); })) {
    fail<InputError>(
        "{}: as a function of {} variables, it needs a row for each of the {:.0f} combinations of "
        "their values, and some are missing; if it has fewer variables, name its 'columns'",
        table.file, nodes.size(), count);
  }
  return values;
}

void take_logarithms(const TextTable& table, Values& values, bool is_value) {
  for (double& value : values) {
    if (value <= 0) {
      fail<InputError>(
          "{}: a {} is {}, which has no logarithm; give 'log' a true or false for each column, and "
          "false for one that holds logarithms already",
          table.file, is_value ? "value" : "variable", value);
    }
    value = std::log(value);
  }
}

}  // namespace

FunctionTable::FunctionTable(const TextTable& table, const FunctionRequest& request)
    : outside_(request.outside) {
  const std::vector<Values> columns = columns_of(table, request);
  const std::vector<bool>& flags = request.logarithmic;
  if (flags.size() != 1 && flags.size() != columns.size()) {
    fail<InputError>("'log' needs one entry, or one for each of the {} columns", columns.size());
  }
  Lattice lattice;
  for (std::size_t axis = 0; axis + 1 < columns.size(); ++axis) {
    lattice.axes[axis] = nodes_.emplace_back(distinct(columns[axis]));
    if (nodes_.back().size() < 2) {
      fail<InputError>("{}: variable {} needs at least two different values", table.file, axis + 1);
    }
  }
  lattice.values = on_lattice(table, columns, nodes_);
  unsigned mask = 0;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (!flags[column % flags.size()]) continue;
    const bool is_value = column == nodes_.size();
    take_logarithms(table, is_value ? lattice.values : lattice.axes[column], is_value);
    mask |= 1U << column;
  }
  entries_ = {static_cast<double>(mask), static_cast<double>(outside_)};
  lattice.append_to(entries_);
}

double FunctionTable::at(const double* x) const {
  if (inputs() == 1) return Table<1>{entries_.data()}(x[0]);
  if (inputs() == 2) return Table<2>{entries_.data()}(x[0], x[1]);
  return Table<3>{entries_.data()}(x[0], x[1], x[2]);
}

}  // namespace hugoniot
