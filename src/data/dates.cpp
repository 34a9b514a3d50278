#include "data/dates.hpp"

#include <chrono>
#include <regex>

namespace hugoniot {
namespace {

using Match = std::match_results<std::string_view::const_iterator>;

/// The length is limited because std::regex recurses for each character.
constexpr std::size_t longest_date = 40;

double number_in(const Match& match, int group) {
  return match[group].matched ? std::stod(match[group]) : 0;
}

}  // namespace

std::optional<double> parse_time_of_day(std::string_view text) {
  static const std::regex pattern(
      R"(([01]?\d|2[0-4]):([0-5]\d)(?::([0-6]\d(?:\.\d+)?))? ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?)");
  Match match;
  if (text.size() > longest_date || !std::regex_match(text.begin(), text.end(), match, pattern)) {
    return std::nullopt;
  }
  const double offset =
      (3600 * number_in(match, 5) + 60 * number_in(match, 6)) * (match[4] == "-" ? -1 : 1);
  return 3600 * number_in(match, 1) + 60 * number_in(match, 2) + number_in(match, 3) - offset;
}

std::optional<double> parse_date(std::string_view text) {
  using namespace std::chrono;
  static const std::regex pattern(R"((\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](.+))?)");
  Match match;
  if (text.size() > longest_date || !std::regex_match(text.begin(), text.end(), match, pattern)) {
    return std::nullopt;
  }
  const year_month_day date = year(std::stoi(match[1])) / std::stoi(match[2]) / std::stoi(match[3]);
  const auto time = match[4].matched ? parse_time_of_day(match[4].str()) : 0.0;
  if (!date.ok() || !time) return std::nullopt;
  return duration<double>(sys_days(date).time_since_epoch()).count() + *time;
}

}  // namespace hugoniot
