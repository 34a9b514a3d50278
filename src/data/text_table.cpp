#include "data/text_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "data/dates.hpp"
#include "data/units.hpp"

namespace hugoniot {
namespace {

constexpr std::size_t most_bytes = std::size_t{2} << 30U;

std::string_view trimmed(std::string_view text, std::string_view margin) {
  text.remove_prefix(std::min(text.find_first_not_of(margin), text.size()));
  return text.substr(0, text.find_last_not_of(margin) + 1);
}

std::optional<double> with_decimal_comma(std::string_view text) {
  std::string changed(text);
  std::ranges::replace(changed, ',', '.');
  return parse_number(changed);
}

/// Returns whether the mark may be a thousands separator, as in 1,234 or 1.234.
bool may_be_grouped(std::string_view text, char mark) {
  text = trimmed(text, "+-");
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= 3 && text.size() == at + 4 && text[0] != '0';
}

std::size_t count_numbers(const std::vector<std::string_view>& cells) {
  return std::ranges::count_if(cells,
                               [](auto cell) { return with_decimal_comma(cell).has_value(); });
}

/// Returns the place of the quote that ends a quoted cell, if one begins at `at`, and else `at`.
/// Any other quote is text, such as the mark for inches.
std::size_t end_of_quotes(std::string_view text, std::size_t at) {
  constexpr std::string_view margins = ",;|\t \r\n";
  if (text[at] != '"' || (at > 0 && margins.find(text[at - 1]) == std::string_view::npos)) {
    return at;
  }
  std::size_t end = text.find('"', at + 1);
  while (end != std::string_view::npos && text.substr(end).starts_with("\"\"")) {
    end = text.find('"', end + 2);
  }
  return end == std::string_view::npos ? at : end;
}

/// Returns the first line. A spreadsheet keeps a line break within a cell by quoting that.
std::string_view first_line(std::string_view text, bool has_labels) {
  const bool may_go_on = has_labels && !text.starts_with('#') && !text.starts_with('%');
  std::size_t at = 0;
  for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    if (may_go_on) at = end_of_quotes(text, at);
  }
  return text.substr(0, at);
}

/// Strips a comment from the line. A spreadsheet error such as #N/A does not begin one.
std::string_view without_comment(std::string_view line) {
  std::size_t sign = 0;
  for (; sign < line.size() && line[sign] != '#'; ++sign) sign = end_of_quotes(line, sign);
  const std::string_view rest = line.substr(sign);
  const auto begins = [rest](const char* error) { return rest.starts_with(error); };
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(errors, begins) ? line : line.substr(0, line.size() - rest.size());
}

/// Returns whether the cell is a word, as opposed to a number or a mistyped number.
bool is_word(std::string_view cell) {
  return !parse_number(cell) && cell.find_first_of("0123456789") == std::string_view::npos;
}

bool is_fraction(std::string_view cell) {
  return with_decimal_comma(cell) && cell.find_first_of(".,") != std::string_view::npos;
}

bool is_date_or_time(std::string_view cell) { return parse_date(cell) || parse_time_of_day(cell); }

/// Where a row may have words.
enum class Words : unsigned char { few, also_first, many };

/// Returns the first separator that splits the line into a row, if any.
std::optional<char> separator_of(std::string_view line, Words words) {
  // Neither "1.5, 2.5" nor "2024-03-01 12:00,2.5" is separated by its blanks.
  const auto has_loose_comma = [](std::string_view cell) {
    return cell.ends_with(',') || cell.starts_with(',') ||
           (cell.find(',') != std::string_view::npos && cell.find(':') != std::string_view::npos);
  };
  for (const char separator : {';', '\t', '|', ' ', ','}) {
    std::vector<std::string_view> cells = split_cells(line, separator);
    std::erase(cells, "");
    if (cells.size() < 2 || (separator == ' ' && std::ranges::any_of(cells, has_loose_comma))) {
      continue;
    }
    const std::size_t numbers = count_numbers(cells);
    if (words == Words::many) {
      // A label may have blanks and numbers, so blanks separate only if commas do not.
      if (numbers >= 2 && (separator != ' ' || count_numbers(split_cells(line, ',')) < 2)) {
        return separator;
      }
      continue;
    }
    const std::size_t times = std::ranges::count_if(cells, is_date_or_time);
    // A dated row whose value is mistyped must not be taken for a title.
    if (numbers == 0 && (!parse_date(cells[0]) || times == cells.size())) continue;
    if (is_word(cells[0]) && (words == Words::few || numbers < 2)) continue;
    if (2 * (numbers + times) >= cells.size()) return separator;
  }
  return std::nullopt;
}

class TableReader {
 public:
  TableReader(TextLines& lines, bool is_labelled) : lines_(lines), is_labelled_(is_labelled) {
    table_.file = lines.name();
  }

  TextTable read() && {
    auto line = first_row(is_labelled_ ? Words::many : Words::few);
    // Each row may begin with a station's name.
    if (!line && !is_labelled_) line = first_row(Words::also_first);
    if (!line) fail<InputError>("{} has no row of two or more numbers", lines_.name());
    for (; line; line = lines_.next()) add_row(*line);
    check_marks();
    find_headings();
    return std::move(table_);
  }

 private:
  struct LineAbove {
    std::string_view text;
    bool is_comment;
  };

  std::optional<std::string_view> first_row(Words words) {
    lines_.rewind();
    above_.clear();
    std::string_view last;
    for (auto line = lines_.next(); line; line = lines_.next()) {
      for (const std::string_view comment : lines_.comments()) above_.push_back({comment, true});
      if (const auto separator = separator_of(*line, words)) {
        const std::string_view alone = trimmed(last, " \t,;");
        if (parse_number(alone)) lines_.reject("the row before this one has one number only");
        if (parse_date(alone) && parse_date(split_cells(*line, *separator)[0])) {
          lines_.reject("the row before this one has a date only");
        }
        separator_ = *separator;
        return line;
      }
      above_.push_back({last = *line, false});
    }
    return std::nullopt;
  }

  /// Takes the headings from the last line that has a word for each column and is not a row of
  /// units. A comment is used only if there is no other such line.
  void find_headings() {
    for (const bool wants_comment : {true, false}) {
      for (const auto& [text, is_comment] : above_) {
        if (is_comment != wants_comment) continue;
        // NumPy and GeoClaw put commas into the comment above blank-separated columns.
        const bool has_commas = is_comment && text.find(',') != std::string_view::npos;
        const auto cells = has_commas ? split_cells(text, ',') : cells_of(text);
        if (!is_comment && !table_.headings.empty()) refuse_broken_row(text, cells);
        if (cells.size() != table_.columns) continue;
        const bool are_units = std::ranges::all_of(cells, is_unit) && !table_.headings.empty();
        (are_units ? table_.units : table_.headings).assign(cells.begin(), cells.end());
        if (!are_units) table_.are_headings_doubtful = is_comment || separator_ == ' ';
      }
    }
  }

  /// Refuses a line between the headings and the first row that looks like a row itself.
  void refuse_broken_row(std::string_view line, const std::vector<std::string_view>& cells) const {
    if ((is_labelled_ || cells.size() == table_.columns) &&
        std::ranges::any_of(cells, is_fraction)) {
      fail<InputError>("{}: {} is neither a row of numbers nor a heading", table_.file,
                       quote(line));
    }
  }

  std::vector<std::string_view> cells_of(std::string_view line) const {
    std::vector<std::string_view> cells = split_cells(line, separator_);
    while (cells.size() > std::max<std::size_t>(table_.columns, 1) && cells.back().empty()) {
      cells.pop_back();
    }
    return cells;
  }

  /// The first row's last cells count even if they are empty, provided that they have headings.
  std::size_t count_columns(std::string_view row) const {
    const std::size_t headed = above_.empty() ? 0 : cells_of(above_.back().text).size();
    const bool fits = is_labelled_ && headed <= split_cells(row, separator_).size();
    return std::max(cells_of(row).size(), fits ? headed : 0);
  }

  void add_row(std::string_view line) {
    if (table_.columns == 0) table_.columns = count_columns(line);
    const std::vector<std::string_view> cells = cells_of(line);
    if (cells.size() != table_.columns) {
      lines_.reject(fmt::format("{} has {} column{}, but the first row, on line {}, has {}",
                                quote(line), cells.size(), cells.size() == 1 ? "" : "s",
                                table_.lines[0], table_.columns));
    }
    table_.faults.resize(cells.size());
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (table_.lines.empty()) table_.kinds.push_back(kind_of(cells[column]));
      table_.values.push_back(value_in(cells[column], column));
    }
    if (is_labelled_) table_.texts.insert(table_.texts.end(), cells.begin(), cells.end());
    table_.lines.push_back(lines_.number());
  }

  static TextTable::Kind kind_of(std::string_view cell) {
    using enum TextTable::Kind;
    return parse_date(cell) ? date : parse_time_of_day(cell) ? time_of_day : number;
  }

  double value_in(std::string_view cell, std::size_t column) {
    using enum TextTable::Kind;
    if (cell.empty()) return NAN;
    const TextTable::Kind kind = table_.kinds[column];
    const auto value = kind == number ? with_decimal_comma(cell)
                       : kind == date ? parse_date(cell)
                                      : parse_time_of_day(cell);
    if (value && kind == number) note_marks(cell);
    if (!value && table_.faults[column].empty()) {
      const bool may_be_date = kind != number ||
                               cell.find_first_of("/:") != std::string_view::npos ||
                               std::ranges::count(cell, '.') == 2;
      table_.faults[column] = fmt::format(
          "{}: {} is not a {}{}", lines_.number(), quote(cell), kind == number ? "number" : "time",
          may_be_date ? "; a date is written as 2024-03-01 14:30" : "");
    }
    return value.value_or(NAN);
  }

  void note_marks(std::string_view cell) {
    for (Mark* mark : {&comma_, &point_}) {
      if (cell.find(mark->sign) == std::string_view::npos) continue;
      mark->is_decimal |= !may_be_grouped(cell, mark->sign);
      if (mark->first.empty()) {
        mark->first = fmt::format("{} on line {}", quote(cell), lines_.number());
      }
    }
  }

  void check_marks() const {
    if (comma_.first.empty() || (comma_.is_decimal && point_.first.empty())) return;
    fail<InputError>(
        "{}: the comma in {} may be a decimal mark or part the thousands{}; save the file with "
        "decimal points and no grouping",
        lines_.name(), comma_.first, point_.first.empty() ? "" : ", given " + point_.first);
  }

  struct Mark {
    char sign;
    /// The first cell with this mark and its line, for messages.
    std::string first;
    bool is_decimal = false;
  };

  TextLines& lines_;
  bool is_labelled_;
  std::vector<LineAbove> above_;
  char separator_ = ' ';
  Mark comma_{',', ""};
  Mark point_{'.', ""};
  TextTable table_;
};

}  // namespace

TextLines::TextLines(const std::filesystem::path& file)
    : name_(file.string()), text_(read_input_file(file, most_bytes)) {
  if (text_.find('\0') != std::string::npos) {
    fail<InputError>("{} is not plain text; save it as UTF-8 text or CSV", name_);
  }
  rewind();
}

void TextLines::rewind() {
  rest_ = text_;
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  number_ = 0;
}

std::optional<std::string_view> TextLines::next() {
  comments_.clear();
  while (!rest_.empty()) {
    const std::string_view line = first_line(rest_, !has_inline_comments_);
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    number_ += 1 + static_cast<int>(std::ranges::count(line, '\n'));
    const std::string_view kept = without_comment(line);
    const std::string_view content = trimmed(kept, " \t,;\"");
    if (!content.empty() && content[0] != '%') return has_inline_comments_ ? kept : line;
    if (const auto comment = trimmed(line, " \t#%"); comment != trimmed(line, " \t")) {
      comments_.push_back(comment);
    }
  }
  return std::nullopt;
}

void TextLines::reject(const std::string& problem) const {
  fail<InputError>("{}:{}: {}", name_, number_, problem);
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      at = end_of_quotes(line, at);
      if (line[at] != separator && (separator != ' ' || line[at] != '\t')) continue;
    }
    if (separator != ' ' || at > start) {
      cells.push_back(trimmed(line.substr(start, at - start), " \t\""));
    }
    start = at + 1;
  }
  return cells;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{}) return std::nullopt;
  if (end == text.end()) return value;
  if (*end != 'D' && *end != 'd') return std::nullopt;
  std::string changed(text);
  changed[end - text.begin()] = 'e';
  return parse_number(changed);
}

Names words_of(std::string_view text) {
  std::string letters = lower_case(text);
  std::ranges::replace_if(letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  const std::vector<std::string_view> words = split_cells(letters, ' ');
  return {words.begin(), words.end()};
}

Names TextTable::words_above(std::size_t column) const {
  return words_of((headings.empty() ? "" : headings[column]) + " " +
                  (units.empty() ? "" : units[column]));
}

std::string TextTable::unit_above(std::size_t column) const {
  if (!units.empty()) return std::string(trimmed(units[column], " ()[]"));
  if (headings.empty()) return "";
  const std::string_view heading = headings[column];
  const std::size_t bracket = heading.find_first_of("([");
  const std::size_t start =
      bracket != std::string_view::npos ? bracket : heading.find_last_of("_ ");
  return start == std::string_view::npos ? ""
                                         : std::string(trimmed(heading.substr(start), "_ ()[]"));
}

bool TextTable::is_index(std::size_t column) const {
  const Names names{"", "id", "fid", "index", "no", "nr", "unnamed: 0"};
  return !headings.empty() && find_name(names, lower_case(headings[column])) >= 0;
}

std::size_t TextTable::find(const Column& column) const {
  if (const auto* number = std::get_if<int>(&column)) {
    if (static_cast<std::size_t>(*number) <= columns) return *number - 1;
    fail<InputError>("{} has {} columns, and so no column {}", file, columns, *number);
  }
  const auto& name = std::get<std::string>(column);
  if (headings.empty()) {
    fail<InputError>("{} has no heading for each of its {} columns; give the column's number", file,
                     columns);
  }
  const auto matches = [&](const std::string& heading) {
    return lower_case(heading) == lower_case(name);
  };
  const auto count = std::ranges::count_if(headings, matches);
  if (count == 0) {
    fail<InputError>("{} has no column {}; {}", file, quote(name), suggest(name, headings));
  }
  if (count > 1) fail<InputError>("{} has several columns {}; give its number", file, quote(name));
  return std::ranges::find_if(headings, matches) - headings.begin();
}

void TextTable::check_column(std::size_t column, Kind wanted) const {
  if (!faults[column].empty()) fail<InputError>("{}:{}", file, faults[column]);
  if (kinds[column] == wanted) return;
  fail<InputError>("{}:{}: column {} holds {}, where a number belongs", file, lines[0], column + 1,
                   kinds[column] == Kind::date ? "a date" : "a time of day with no date");
}

std::vector<double> TextTable::finite_column(std::size_t column, Kind wanted) const {
  check_column(column, wanted);
  std::vector<double> found(rows());
  for (std::size_t row = 0; row < rows(); ++row) {
    found[row] = at(row, column);
    if (std::isfinite(found[row])) continue;
    fail<InputError>("{}:{}: column {} is empty or not finite", file, lines[row], column + 1);
  }
  return found;
}

TextTable read_table(TextLines& lines) { return TableReader(lines, false).read(); }

TextTable read_labelled_table(TextLines& lines) {
  lines.keep_whole_lines();
  return TableReader(lines, true).read();
}

}  // namespace hugoniot
