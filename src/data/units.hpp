// The units that data files name, in the spellings of CF and UDUNITS.
#pragma once

#include <optional>
#include <string_view>

namespace hugoniot {

/// Returns the factor to SI units for a known non-SI unit of length, speed, discharge or density.
std::optional<double> factor_to_si(std::string_view unit);

/// Returns the number of seconds in a known unit of time.
std::optional<double> seconds_in(std::string_view unit);

std::optional<double> pascals_in(std::string_view unit);

/// Returns the factor to m/s for a known unit of speed. A kilogram of water per m² is a millimetre.
std::optional<double> speed_in(std::string_view unit);

bool is_metre(std::string_view word);

/// Returns whether the word looks like any unit, including an SI one.
bool is_unit(std::string_view word);

}  // namespace hugoniot
