#include "data/text_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"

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

/// Such as 1,234 or 1.234, whose mark may also part the thousands.
bool may_be_grouped(std::string_view text, char mark) {
  text = trimmed(text, "+-");
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= 3 && text.size() == at + 4 && text[0] != '0';
}

std::size_t count_numbers(const std::vector<std::string_view>& cells) {
  return std::ranges::count_if(cells,
                               [](auto cell) { return with_decimal_comma(cell).has_value(); });
}

/// A spreadsheet's error, such as #N/A, begins none.
std::string_view without_comment(std::string_view line) {
  const std::string_view rest = line.substr(std::min(line.find('#'), line.size()));
  const auto begins = [rest](const char* error) { return rest.starts_with(error); };
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(errors, begins) ? line : line.substr(0, line.size() - rest.size());
}

/// Rather than a mistyped number.
bool is_word(std::string_view cell) {
  return !parse_number(cell) && cell.find_first_of("0123456789") == std::string_view::npos;
}

/// The first that parts the line into numbers; none if it is mostly words.
std::optional<char> separator_of(std::string_view line) {
  for (const char separator : {';', '\t', '|', ' ', ','}) {
    std::vector<std::string_view> cells = split_cells(line, separator);
    // "1.5, 2.5" and "1, 2" are not parted by their blanks.
    const bool cut_at_comma = separator == ' ' && std::ranges::any_of(cells, [](auto cell) {
                                return cell.ends_with(',') || cell.starts_with(',');
                              });
    std::erase(cells, "");
    if (cells.size() < 2 || cut_at_comma || is_word(cells[0])) continue;
    if (2 * count_numbers(cells) >= cells.size()) return separator;
  }
  return std::nullopt;
}

class TableReader {
 public:
  explicit TableReader(TextLines& lines) : lines_(lines) {}

  TextTable read() && {
    std::string_view above;
    auto line = lines_.next();
    for (; line && !separator_of(*line); line = lines_.next()) above = *line;
    if (!line) fail<InputError>("{} has no row of two or more numbers", lines_.name());
    separator_ = separator_of(*line).value_or(' ');
    if (parse_number(trimmed(above, " \t,;"))) {
      lines_.reject("the row before this one has one number only");
    }
    for (; line; line = lines_.next()) add_row(*line);
    check_marks();
    const auto headings = cells_of(above);
    if (headings.size() == table_.columns) table_.headings.assign(headings.begin(), headings.end());
    return std::move(table_);
  }

 private:
  std::vector<std::string_view> cells_of(std::string_view line) const {
    std::vector<std::string_view> cells = split_cells(line, separator_);
    while (cells.size() > std::max<std::size_t>(table_.columns, 1) && cells.back().empty()) {
      cells.pop_back();
    }
    return cells;
  }

  void add_row(std::string_view line) {
    const std::vector<std::string_view> cells = cells_of(line);
    if (table_.columns == 0) table_.columns = cells.size();
    if (cells.size() != table_.columns) {
      lines_.reject(fmt::format("{} has {} column{}, but the first row, on line {}, has {}",
                                quote(line), cells.size(), cells.size() == 1 ? "" : "s",
                                table_.lines[0], table_.columns));
    }
    table_.faults.resize(cells.size());
    for (std::size_t column = 0; column < cells.size(); ++column) {
      table_.values.push_back(number_in(cells[column], table_.faults[column]));
    }
    table_.lines.push_back(lines_.number());
  }

  double number_in(std::string_view cell, std::string& fault) {
    if (cell.empty()) return NAN;
    const auto value = with_decimal_comma(cell);
    if (!value) {
      if (fault.empty()) {
        fault = fmt::format("{}: {} is not a number", lines_.number(), quote(cell));
      }
      return NAN;
    }
    for (Mark* mark : {&comma_, &point_}) {
      if (cell.find(mark->sign) == std::string_view::npos) continue;
      mark->is_decimal |= !may_be_grouped(cell, mark->sign);
      if (mark->first.empty()) {
        mark->first = fmt::format("{} on line {}", quote(cell), lines_.number());
      }
    }
    return *value;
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
    /// Where it first stands.
    std::string first;
    bool is_decimal = false;
  };

  TextLines& lines_;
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
  while (!rest_.empty()) {
    const auto* end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
    std::string_view line(rest_.begin(), end);
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    line = without_comment(line);
    const std::string_view content = trimmed(line, " \t,;\"");
    if (!content.empty() && content[0] != '%') return line;
  }
  return std::nullopt;
}

void TextLines::reject(const std::string& problem) const {
  fail<InputError>("{}:{}: {}", name_, number_, problem);
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  bool quoted = false;
  for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      quoted ^= line[at] == '"';
      if (quoted || (line[at] != separator && (separator != ' ' || line[at] != '\t'))) continue;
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

void TextTable::check_column(std::size_t column, const std::string& file) const {
  if (!faults[column].empty()) fail<InputError>("{}:{}", file, faults[column]);
  for (std::size_t row = 0; row < rows(); ++row) {
    const double value = at(row, column);
    if (value != -9999 && value != -99999) continue;
    warn(fmt::format("{}:{}: {} often marks a gap, but is used as it is", file, lines[row], value));
    return;
  }
}

TextTable read_table(TextLines& lines) { return TableReader(lines).read(); }

}  // namespace hugoniot
