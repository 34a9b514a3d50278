// Sparsity patterns: which entries of a matrix can be nonzero.
#pragma once

#include <algorithm>
#include <vector>

namespace hugoniot::products {

/// The half-open range [first, end).
struct Range {
  int first = 0;
  int end = 0;

  int size() const { return std::max(end - first, 0); }
  bool overlaps(const Range& other) const { return within(other).size() > 0; }
  Range within(const Range& other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
  Range around(const Range& other) const {
    if (size() == 0 || other.size() == 0) return size() == 0 ? other : *this;
    return {std::min(first, other.first), std::max(end, other.end)};
  }
  bool operator==(const Range&) const = default;
};

struct Rectangle {
  Range rows;
  Range columns;

  int size() const { return rows.size() * columns.size(); }
  Rectangle transposed() const { return {columns, rows}; }
  Rectangle around(const Rectangle& other) const {
    return {rows.around(other.rows), columns.around(other.columns)};
  }
  bool operator==(const Rectangle&) const = default;
};

class Pattern {
 public:
  Pattern() = default;
  /// Makes the pattern of the entries for which `has(row, column)` holds.
  Pattern(int rows, int columns, const auto& has) : rows_(rows), columns_(columns) {
    for (int n = 0; n < rows * columns; ++n) entries_.push_back(has(n % rows, n / rows));
  }
  static Pattern uniform(int rows, int columns, bool value) {
    return {rows, columns, [value](int, int) { return value; }};
  }

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  bool has(int row, int column) const { return entries_[row + rows_ * column]; }

  Rectangle whole() const { return {{0, rows_}, {0, columns_}}; }
  /// Returns the smallest rectangle around the nonzero entries.
  Rectangle bounds() const;
  int count(const Rectangle& part) const;
  int count() const { return count(whole()); }
  int fullest_column(const Rectangle& part) const;
  /// Returns the rows of each column's entries. Rows with zeros pad all lists to the same length.
  std::vector<std::vector<int>> padded_columns(const Rectangle& part) const;

  Pattern transposed() const {
    return {columns_, rows_, [this](int i, int j) { return has(j, i); }};
  }
  Pattern plus(const Pattern& other) const {
    return {rows_, columns_, [&](int i, int j) { return has(i, j) || other.has(i, j); }};
  }
  Pattern times(const Pattern& right) const;
  /// Counts the multiply-adds of the product with `right` in which neither factor is zero.
  double work_times(const Pattern& right) const;
  /// Returns the pattern without the entries that meet only zeros of the left factor.
  Pattern reached_by(const Pattern& left) const;

 private:
  int rows_ = 0;
  int columns_ = 0;
  std::vector<bool> entries_;
};

}  // namespace hugoniot::products
