#include "cli/wall_time.hpp"

#include <map>
#include <regex>

#include "base/error.hpp"
#include "base/text.hpp"

namespace hugoniot {
namespace {

/// Parses a time with units, such as "1h 30m". Returns zero if the text has another form.
double with_units(const std::string& text) {
  const std::map<char, double> seconds_in{{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86400}};
  const std::regex part(
      R"( *(\d+\.?\d*|\.\d+) *(s(ec(ond)?s?)?|m(in(ute)?s?)?|h(rs?|ours?)?|d(ays?)?)(?![a-z]) *)");
  double seconds = 0;
  std::smatch match;
  for (auto at = text.begin(); at != text.end(); at = match[0].second) {
    if (!std::regex_search(at, text.end(), match, part, std::regex_constants::match_continuous)) {
      return 0;
    }
    seconds += std::stod(match[1]) * seconds_in.at(*match[2].first);
  }
  return seconds;
}

double seconds_of(const std::string& text) {
  std::smatch match;
  if (std::regex_match(text, std::regex(R"(\d+\.?\d*)"))) return std::stod(text);
  if (!std::regex_match(text, match, std::regex(R"((?:(\d+)-)?(\d+):([0-5]\d):([0-5]\d))"))) {
    return with_units(text);
  }
  const auto number = [&](int i) { return match[i].matched ? std::stod(match[i]) : 0; };
  return ((number(1) * 24 + number(2)) * 60 + number(3)) * 60 + number(4);
}

}  // namespace

double parse_wall_time(const char* option, const std::string& text) {
  constexpr std::size_t longest = 100;
  const double seconds = text.size() <= longest ? seconds_of(lower_case(text)) : 0;
  if (seconds > 0) return seconds;
  fail<InputError>("{}: {} is not a length of time such as 90s, 50m, 1h30m or 01:30:00", option,
                   quote(text));
}

}  // namespace hugoniot
