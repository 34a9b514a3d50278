// Columns of numbers in a text file, as people and spreadsheets save them.
#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

/// Reads a text file's lines, and skips those that hold only comments and separators.
class TextLines {
 public:
  /// Throws InputError.
  explicit TextLines(const std::filesystem::path& file);
  TextLines(const TextLines&) = delete;
  TextLines& operator=(const TextLines&) = delete;
  ~TextLines() = default;

  /// Returns the next line without its comment, or nothing at the end.
  std::optional<std::string_view> next();
  void rewind();
  /// From now on, only a whole line can be a comment, since a label may hold a #.
  void keep_whole_lines() { has_inline_comments_ = false; }
  /// Returns the comment lines that the last call of `next` skipped, without their markers.
  const std::vector<std::string_view>& comments() const { return comments_; }

  /// Returns the number of the line that `next` gave last.
  int number() const { return number_; }
  /// Throws an InputError that names the file and that line.
  [[noreturn]] void reject(const std::string& problem) const;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::string text_;
  std::string_view rest_;
  std::vector<std::string_view> comments_;
  int number_ = 0;
  bool has_inline_comments_ = true;
};

/// Splits a line into cells without quotes or blanks. A run of blanks counts as one separator.
std::vector<std::string_view> split_cells(std::string_view line, char separator);

/// Parses a text that is exactly one number. Fortran's 1.5D3 counts, and so do nan and inf.
std::optional<double> parse_number(std::string_view text);

/// Returns the text's runs of letters, in lower case.
Names words_of(std::string_view text);

/// A column, given by its number from 1 or by its heading.
using Column = std::variant<int, std::string>;

struct TextTable {
  /// The kinds of cell. A date or a time of day is stored in seconds.
  enum class Kind : unsigned char { number, date, time_of_day };

  std::string file;
  /// The headings and the units. Each list is empty or has an entry for each column.
  Names headings;
  Names units;
  /// Whether the headings may just be the words of a title or a comment.
  bool are_headings_doubtful = false;
  std::size_t columns = 0;
  /// The values, row by row; NaN for a cell that holds nothing of its column's kind.
  std::vector<double> values;
  /// The cells as they are written, row by row. Only `read_labelled_table` keeps them.
  Names texts;
  /// The line number of each row in the file.
  std::vector<int> lines;
  /// The kind of each column, which is that of its first cell.
  std::vector<Kind> kinds;
  /// For each column, an error message about its first cell of another kind; or empty.
  Names faults;

  std::size_t rows() const { return lines.size(); }
  double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
  /// Returns the runs of letters in a column's heading and unit, in lower case.
  Names words_above(std::size_t column) const;
  /// Returns a column's entry in the row of units, or else the brackets or the last word of its
  /// heading. The result need not be a real unit.
  std::string unit_above(std::size_t column) const;
  /// Returns whether a column's heading marks it as a row index, as pandas' empty one does.
  bool is_index(std::size_t column) const;

  // These throw InputError.

  /// Returns a column's index from 0.
  std::size_t find(const Column& column) const;
  /// Checks that all cells of a column are of the wanted kind or empty.
  void check_column(std::size_t column, Kind wanted = Kind::number) const;
  /// Returns a column's values, which must all be finite.
  std::vector<double> finite_column(std::size_t column, Kind wanted = Kind::number) const;
};

/// Reads a table, and skips any title above it. Throws InputError.
TextTable read_table(TextLines& lines);
/// Likewise for a table whose rows have words too, such as names, besides two numbers or more.
TextTable read_labelled_table(TextLines& lines);

}  // namespace hugoniot
