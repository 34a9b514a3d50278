#include "data/units.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {
namespace {

struct Unit {
  Names spellings;
  double factor;
};

std::optional<double> factor_among(std::span<const Unit> units, std::string_view word) {
  const std::string lower = lower_case(word);
  for (const auto& [spellings, factor] : units) {
    for (const std::string& spelling : spellings) {
      const bool is_plural = spelling.size() > 1 && lower == spelling + "s";
      if (lower == spelling || is_plural) return factor;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> factor_to_si(std::string_view unit) {
  static const std::vector<Unit> units{
      {{"km", "kilometer", "kilometre", "km/s", "km s-1", "km.s-1"}, 1000},
      {{"g/cm3", "g/cm^3", "g cm-3", "g.cm-3", "g/cc"}, 1000},
      {{"dm", "decimeter", "decimetre"}, 0.1},
      {{"cm", "centimeter", "centimetre", "cm/s", "cm s-1"}, 0.01},
      {{"mm", "millimeter", "millimetre"}, 0.001},
      {{"ft", "foot", "feet", "international_foot", "international_feet"}, 0.3048},
      {{"us_survey_foot", "us_survey_feet", "us survey foot", "us survey feet", "ftus", "ft_us",
        "us-ft"},
       1200.0 / 3937},
      {{"cfs", "ft3/s", "ft^3/s", "ft3 s-1"}, 0.3048 * 0.3048 * 0.3048},
      {{"fathom"}, 1.8288}};
  unit.remove_prefix(std::min(unit.find_first_not_of(' '), unit.size()));
  // A datum may follow, as in "feet above NAVD88"; another unit may not, as in "mm h-1".
  const bool is_compound = unit.find_first_of("/^-") != std::string_view::npos;
  for (std::size_t end = unit.size(); end != std::string_view::npos && end > 0;
       end = unit.find_last_of(" ,", end - 1)) {
    const auto factor = factor_among(units, unit.substr(0, end));
    if (factor || (is_compound && unit[end - 1] != ' ')) return factor;
  }
  return std::nullopt;
}

std::optional<double> seconds_in(std::string_view unit) {
  static const std::vector<Unit> units{
      {{"us", "microsecond"}, 1e-6},   {{"ms", "millisecond"}, 0.001}, {{"s", "sec", "second"}, 1},
      {{"min", "minute"}, 60},         {{"h", "hr", "hour"}, 3600},    {{"d", "day"}, 86400},
      {{"yr", "year"}, 365.25 * 86400}};
  return factor_among(units, unit);
}

std::optional<double> pascals_in(std::string_view unit) {
  static const std::vector<Unit> units{{{"hpa", "hectopascal", "mb", "mbar", "millibar"}, 100},
                                       {{"kpa", "kilopascal"}, 1000}};
  return factor_among(units, unit);
}

std::optional<double> speed_in(std::string_view unit) {
  static const std::vector<Unit> knots{{{"knot", "kt", "kn"}, 1852.0 / 3600}};
  static const std::vector<Unit> lengths{{{"m", "meter", "metre"}, 1},
                                         {{"kg m-2", "kg.m-2", "kg/m2"}, 0.001},
                                         {{"in", "inch", "inches"}, 0.0254}};
  std::string plain(unit);
  std::erase_if(plain, [](char mark) { return mark == '*' || mark == '^'; });
  const bool has_power = plain.ends_with("-1");
  const std::size_t cut = plain.find_last_of(has_power ? " ." : "/");
  if (cut == std::string::npos) return factor_among(knots, plain);
  const auto seconds = seconds_in(plain.substr(cut + 1, plain.size() - cut - (has_power ? 3 : 1)));
  plain.resize(cut);
  const auto metres =
      factor_among(lengths, plain) ? factor_among(lengths, plain) : factor_to_si(plain);
  if (!metres || !seconds) return std::nullopt;
  return *metres / *seconds;
}

bool is_metre(std::string_view word) {
  return find_name({"m", "meter", "meters", "metre", "metres"}, lower_case(word)) >= 0;
}

bool is_unit(std::string_view word) {
  static const std::vector<Unit> plain{
      {{"deg", "degree", "pa", "utc", "mo", "dy", "mn", "-", ""}, 1}};
  const bool is_compound = word.find_first_of("/°") != std::string_view::npos ||
                           word.starts_with('(') || word.starts_with('[') ||
                           word.starts_with("degree");
  return is_compound || is_metre(word) || factor_among(plain, word) || factor_to_si(word) ||
         seconds_in(word);
}

}  // namespace hugoniot
