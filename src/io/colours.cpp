#include "io/colours.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace hugoniot {
namespace {

Colour between_stops(std::span<const Colour> stops, double fraction, double brightness = 1) {
  if (std::isnan(fraction)) return {0, 255, 0};
  const double scaled = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(scaled), stops.size() - 2);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    const double part =
        std::lerp(stops[stop][i], stops[stop + 1][i], scaled - static_cast<double>(stop));
    colour[i] = std::lround(std::min(brightness * part, 255.0));
  }
  return colour;
}

}  // namespace

Colour colour_of(double fraction) {
  constexpr std::array<Colour, 7> stops{{{8, 10, 40},
                                         {48, 32, 122},
                                         {122, 44, 140},
                                         {192, 62, 108},
                                         {238, 114, 60},
                                         {250, 184, 62},
                                         {255, 248, 190}}};
  return between_stops(stops, fraction);
}

Colour diverging_colour_of(double fraction) {
  constexpr std::array<Colour, 5> stops{
      {{16, 48, 120}, {84, 150, 205}, {238, 242, 245}, {232, 120, 84}, {130, 14, 32}}};
  return between_stops(stops, fraction);
}

Colour colour_of_land(double fraction, double light) {
  constexpr std::array<Colour, 3> stops{{{146, 166, 132}, {176, 168, 138}, {190, 184, 176}}};
  return between_stops(stops, fraction, 1 + 0.35 * light);
}

}  // namespace hugoniot
