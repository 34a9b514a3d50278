// Columns of numbers in a text file, as people and spreadsheets save them.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

/// The lines of a text that hold anything but comments and separators.
class TextLines {
 public:
  /// Throws InputError.
  explicit TextLines(const std::filesystem::path& file);
  TextLines(const TextLines&) = delete;
  TextLines& operator=(const TextLines&) = delete;
  ~TextLines() = default;

  /// Nothing at the end.
  std::optional<std::string_view> next();
  void rewind();

  /// Of the line that `next` gave last.
  int number() const { return number_; }
  /// Throws an InputError that names the file and that line.
  [[noreturn]] void reject(const std::string& problem) const;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::string text_;
  std::string_view rest_;
  int number_ = 0;
};

/// Without their quotes and blanks. With a blank for the separator, any run of blanks is one.
std::vector<std::string_view> split_cells(std::string_view line, char separator);

/// Nothing unless the whole text is one. Fortran's 1.5D3 counts, and so do nan and inf.
std::optional<double> parse_number(std::string_view text);

struct TextTable {
  /// One for each column, or none.
  Names headings;
  std::size_t columns = 0;
  /// Row by row; NaN for a cell that holds no number.
  std::vector<double> values;
  /// Of each row, in the file.
  std::vector<int> lines;
  /// For each column, the line and the text of its first cell that is not a number; or empty.
  Names faults;

  std::size_t rows() const { return lines.size(); }
  double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
  /// For one that is used. Throws InputError.
  void check_column(std::size_t column, const std::string& file) const;
};

/// Skips what stands above the numbers. Throws InputError.
TextTable read_table(TextLines& lines);

}  // namespace hugoniot
