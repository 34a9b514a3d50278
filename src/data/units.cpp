#include "data/units.hpp"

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
      {{"cm", "centimeter", "centimetre", "cm/s", "cm s-1"}, 0.01},
      {{"mm", "millimeter", "millimetre"}, 0.001},
      {{"ft", "foot", "feet", "international_foot", "international_feet"}, 0.3048},
      {{"us_survey_foot", "us_survey_feet", "us survey foot", "ftus"}, 1200.0 / 3937},
      {{"fathom"}, 1.8288}};
  return factor_among(units, unit);
}

std::optional<double> seconds_in(std::string_view unit) {
  static const std::vector<Unit> units{{{"ms", "millisecond"}, 0.001},
                                       {{"min", "minute"}, 60},
                                       {{"h", "hr", "hour"}, 3600},
                                       {{"d", "day"}, 86400}};
  return factor_among(units, unit);
}

bool is_unit(std::string_view word) {
  static const std::vector<Unit> plain{
      {{"m", "meter", "metre", "s", "sec", "second", "deg", "degree", "pa", "utc", "-", ""}, 1}};
  const bool is_compound = word.find_first_of("/°") != std::string_view::npos ||
                           word.starts_with('(') || word.starts_with('[') ||
                           word.starts_with("degree");
  return is_compound || factor_among(plain, word) || factor_to_si(word) || seconds_in(word);
}

}  // namespace hugoniot
