#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

namespace hugoniot {
namespace {

constexpr std::size_t longest_quoted = 80;

/// Counts the insertions, deletions, substitutions and adjacent swaps that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(before, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, substitution});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// Returns the distance from a lower-case word to a name, and the edit distance to break ties.
std::pair<std::size_t, std::size_t> mistakes(std::string_view typed, std::string_view candidate) {
  const std::string name = lower_case(candidate.substr(0, longest_quoted));
  // "end_time" is nearer to "end" than the count of its extra letters says.
  const bool contained = std::min(typed.size(), name.size()) > 2 &&
                         (typed.find(name) != std::string::npos || name.starts_with(typed));
  const std::size_t edits = edit_distance(typed, name);
  return {contained ? std::min<std::size_t>(edits, 2) : edits, edits};
}

}  // namespace

int find_name(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::string join(const Names& names, std::string_view separator) {
  return fmt::to_string(fmt::join(names, separator));
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && text.find_first_not_of(identifier_characters) == std::string_view::npos &&
         std::isdigit(text[0]) == 0;
}

std::string quote(std::string_view text) {
  if (text.size() <= longest_quoted) return fmt::format("'{}'", text);
  return fmt::format("'{:.{}}...'", text, longest_quoted);
}

std::string nearest_name(std::string_view word, const Names& candidates) {
  const std::string typed = lower_case(word.substr(0, longest_quoted));
  const auto distance = [&](std::string_view candidate) { return mistakes(typed, candidate); };
  return candidates.empty() ? "" : *std::ranges::min_element(candidates, {}, distance);
}

bool is_typo_of(std::string_view word, const Names& candidates) {
  const std::string typed = lower_case(word.substr(0, longest_quoted));
  return mistakes(typed, nearest_name(word, candidates)).first <
         std::max<std::size_t>(std::min(typed.size(), 3 + typed.size() / 6), 1);
}

std::string suggest(std::string_view word, const Names& candidates) {
  constexpr std::size_t most_listed = 16;
  if (candidates.empty()) return "there is none to choose from";
  std::string guess = fmt::format("did you mean '{}'?", nearest_name(word, candidates));
  if (candidates.size() > most_listed) return guess;
  if (!is_typo_of(word, candidates)) return "valid here: " + join(candidates);
  return candidates.size() == 1 ? guess : fmt::format("{} (valid: {})", guess, join(candidates));
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

}  // namespace hugoniot
