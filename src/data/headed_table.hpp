#pragma once

#include "data/text_table.hpp"

namespace hugoniot {

/// A text table whose columns are known by their headings. All functions throw InputError.
class HeadedTable {
 public:
  /// With `is_metric`, lengths are converted to metres. Otherwise another unit is refused.
  HeadedTable(const std::filesystem::path& file, bool is_metric);

  const TextTable& table() const { return table_; }

  /// Returns the column whose heading has the earliest of these meanings, which are in lower case
  /// and without blanks or marks.
  std::optional<std::size_t> column(const Names& wanted) const;

  /// Returns a column's values in metres or seconds.
  std::vector<double> required(std::size_t column) const;
  std::vector<std::optional<double>> optional(std::optional<std::size_t> column) const;
  /// Returns whether a column's heading gives a unit of length.
  bool has_unit(std::size_t column) const;

  /// The columns x and y, or else the longitude and the latitude.
  struct Places {
    bool are_geographic;
    std::vector<double> firsts;
    std::vector<double> seconds;
  };

  Places places() const;

 private:
  double factor_of(std::size_t column) const;

  TextTable table_;
  bool is_metric_;
};

}  // namespace hugoniot
