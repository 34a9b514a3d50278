#include "io/plot.hpp"
#include "io/colours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace hugoniot {
namespace {

using Align = Canvas::Align;

constexpr int left_margin = 120;
constexpr int top_margin = 48;
constexpr int bottom_margin = 56;
constexpr int tick_length = 5;
constexpr int label_gap = 9;

/// Returns the axis of the values that are shown. If they are nearly equal it is widened, so that
/// round-off stays hidden.
PlotAxis axis_of(const Raster& raster, const ColourScale& scale) {
  const auto axis = [&](Interval range) { return PlotAxis{range, "", 1, scale.is_logarithmic}; };
  if (scale.low && scale.high) return axis({*scale.low, *scale.high});
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (std::size_t n = 0; n < raster.values.size(); ++n) {
    const double value = raster.values[n];
    if (!raster.shows(n) || !std::isfinite(value) || (scale.is_logarithmic && value <= 0)) continue;
    range = {std::min(range.low, value), std::max(range.high, value)};
  }
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  if (range.width() > 1e-12 * size && size > 1e-290) return axis(range);
  if (!std::isfinite(size) || size <= 1e-290) return axis({scale.is_logarithmic ? 0.1 : -1, 1});
  return axis({range.low - size / 10, range.high + size / 10});
}

/// Returns how far along the axis a value lies, from 0 to 1 within its range.
double fraction_of(const PlotAxis& axis, double value) {
  const auto [low, high] = axis.range;
  if (!axis.is_logarithmic) return (value - low) / (high - low);
  return value <= 0 ? 0 : (std::log(value) - std::log(low)) / (std::log(high) - std::log(low));
}

struct Tick {
  /// The distance from the low end of the axis.
  int pixel;
  std::string label;
};

/// Returns round values that are at least that fraction of the range apart, with their labels.
std::vector<std::pair<double, std::string>> round_values(Interval range, double apart) {
  const double least = range.width() * apart;
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  const double step = power * (least <= power       ? 1
                               : least <= 2 * power ? 2
                               : least <= 5 * power ? 5
                                                    : 10);
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  // The coordinates of a map, such as 4821000, are shorter without an exponent.
  const int fewest = size < 1e7 && step < size / 20 ? 7 : 4;
  const int digits = std::max(static_cast<int>(std::log10(size / step)) + 2, fewest);
  std::vector<std::pair<double, std::string>> result;
  for (double n = std::ceil(range.low / step - 1e-9); n * step <= range.high + 1e-9 * step; ++n) {
    result.emplace_back(n * step, fmt::format("{:.{}g}", n * step + 0.0, digits));
  }
  return result;
}

/// Likewise for a logarithmic range: powers of ten, and if there is room their doubles and halves.
std::vector<std::pair<double, std::string>> round_ratios(Interval range, double apart) {
  const double lowest = std::log10(range.low);
  const double highest = std::log10(range.high);
  const double least = (highest - lowest) * apart;
  if (highest - lowest < 1) return round_values(range, std::min(2 * apart, 1.0));
  const int stride = static_cast<int>(std::ceil(least));
  std::vector<std::pair<double, std::string>> result;
  for (int power = static_cast<int>(std::floor(lowest / stride)) * stride; power <= highest + 1e-9;
       power += stride) {
    for (const double factor : {1, 2, 5}) {
      const double value = factor * std::pow(10.0, power);
      const bool is_within = value >= range.low * (1 - 1e-9) && value <= range.high * (1 + 1e-9);
      if (is_within && (factor == 1 || least < 0.3)) {
        result.emplace_back(value, fmt::format("{:g}", value));
      }
    }
  }
  return result;
}

/// Returns ticks at round values, at least `spacing` pixels apart.
std::vector<Tick> ticks(const PlotAxis& axis, int pixels, int spacing) {
  const double apart = std::min(1.0, 1.0 * spacing / pixels);
  std::vector<Tick> result;
  for (const auto& [value, label] :
       (axis.is_logarithmic ? round_ratios : round_values)(axis.range, apart)) {
    result.push_back(
        {static_cast<int>(std::lround(fraction_of(axis, value) * (pixels - 1))), label});
  }
  return result;
}

void draw_vertical_axis(Canvas& canvas, const Box& box, const PlotAxis& axis, bool on_the_right) {
  for (const Tick& tick : ticks(axis, box.height, 60)) {
    const int y = box.bottom() - 1 - tick.pixel;
    canvas.fill({on_the_right ? box.right() : box.left - tick_length, y, tick_length, 1}, ink);
    canvas.text(on_the_right ? box.right() + label_gap : box.left - label_gap, y, tick.label,
                on_the_right ? Align::left : Align::right);
  }
}

/// A canvas with the title and the axes around the box.
Canvas framed(const Box& box, int right_margin, const std::string& title, const PlotAxis& x,
              const PlotAxis& y) {
  // Video encoders need an even width and height.
  const int width =
      std::max(box.right() + right_margin, box.left + Canvas::text_width(title) + label_gap);
  Canvas canvas(width + width % 2, box.bottom() + bottom_margin + box.height % 2);
  canvas.text(box.left, top_margin / 2, title, Align::left);
  canvas.outline(box);
  for (const Tick& tick : ticks(x, box.width, 90)) {
    canvas.fill({box.left + tick.pixel, box.bottom(), 1, tick_length}, ink);
    canvas.text(box.left + tick.pixel, box.bottom() + 2 * label_gap, tick.label, Align::centre);
  }
  canvas.text(box.left + box.width / 2, box.bottom() + 4 * label_gap, x.label, Align::centre);
  draw_vertical_axis(canvas, box, y, false);
  return canvas;
}

/// Turns values into colours.
struct ColourMap {
  PlotAxis range;
  std::optional<double> middle;

  Colour at(double fraction) const {
    if (!middle) return colour_of(fraction);
    const double centre = fraction_of(range, *middle);
    return diverging_colour_of(0.5 + 0.5 * (fraction - centre) /
                                         (fraction < centre ? centre : 1 - centre));
  }
};

void draw_colour_bar(Canvas& canvas, const Box& bar, const ColourMap& map) {
  for (int y = 0; y < bar.height; ++y) {
    canvas.fill({bar.left, bar.bottom() - 1 - y, bar.width, 1}, map.at(y / (bar.height - 1.0)));
  }
  canvas.outline(bar);
  draw_vertical_axis(canvas, bar, map.range, true);
}

/// Returns the colours of a raster's land, lit from the north-west. The mean slope sets the
/// contrast.
std::vector<Colour> shaded_relief(const Raster& raster) {
  const std::vector<double>& land = raster.land;
  const auto columns = static_cast<std::size_t>(raster.columns);
  std::vector<double> slopes(land.size());
  Interval heights{HUGE_VAL, -HUGE_VAL};
  double sum = 0;
  double count = 0;
  for (std::size_t n = 0; n < land.size(); ++n) {
    if (std::isnan(land[n])) continue;
    heights = {std::min(heights.low, land[n]), std::max(heights.high, land[n])};
    const auto fall_to = [&](std::size_t other) {
      return std::isnan(land[other]) ? 0 : land[n] - land[other];
    };
    slopes[n] =
        fall_to(n % columns > 0 ? n - 1 : n) + fall_to(n + columns < land.size() ? n + columns : n);
    sum += std::abs(slopes[n]);
    ++count;
  }
  std::vector<Colour> colours(land.size());
  for (std::size_t n = 0; n < land.size(); ++n) {
    colours[n] = colour_of_land(heights.width() > 0 ? (land[n] - heights.low) / heights.width() : 0,
                                sum > 0 ? std::tanh(slopes[n] * count / (3 * sum)) : 0);
  }
  return colours;
}

/// Blends a colour with grey, which the colour map does not contain.
Colour as_border(Colour colour) {
  for (unsigned char& part : colour) part = (part + 2 * 140) / 3;
  return colour;
}

void draw_raster(Canvas& canvas, const Box& box, const Raster& raster, const ColourMap& map) {
  const std::vector<Colour> relief = shaded_relief(raster);
  const int rows = static_cast<int>(raster.values.size()) / raster.columns;
  const auto sample = [&](int i, int j) {
    return (2 * j + 1) * rows / (2 * box.height) * raster.columns +
           (2 * i + 1) * raster.columns / (2 * box.width);
  };
  const auto region = [&](int i, int j) {
    return raster.regions[sample(std::max(i, 0), std::max(j, 0))];
  };
  for (int j = 0; j < box.height; ++j) {
    for (int i = 0; i < box.width; ++i) {
      const int n = sample(i, j);
      const bool is_land = !raster.land.empty() && !std::isnan(raster.land[n]);
      if (!raster.solid.empty() && raster.solid[n]) {
        canvas.fill({box.left + i, box.bottom() - 1 - j, 1, 1}, {176, 180, 186});
      }
      if (!is_land && !raster.shows(n)) continue;
      const Colour colour = is_land ? relief[n] : map.at(fraction_of(map.range, raster.values[n]));
      const bool border = !raster.regions.empty() &&
                          (region(i, j) != region(i - 1, j) || region(i, j) != region(i, j - 1));
      canvas.fill({box.left + i, box.bottom() - 1 - j, 1, 1}, border ? as_border(colour) : colour);
    }
  }
}

}  // namespace

double quantile_of(const Raster& raster, double share, double centre) {
  std::vector<double> distances;
  for (std::size_t n = 0; n < raster.values.size(); ++n) {
    const double distance = std::abs(raster.values[n] - centre);
    if (raster.shows(n) && std::isfinite(distance)) distances.push_back(distance);
  }
  if (distances.empty()) return 0;
  const auto found =
      distances.begin() + std::lround(share * static_cast<double>(distances.size() - 1));
  std::ranges::nth_element(distances, found);
  return *found;
}

std::array<int, 2> pixels_of_plot(const PlotAxis& x, const PlotAxis& y) {
  const auto length = [](const PlotAxis& axis) { return axis.range.width() * axis.unit; };
  const auto pixels = [&, longest = std::max(length(x), length(y))](const PlotAxis& axis) {
    constexpr int fewest = 160;
    return std::max(static_cast<int>(std::lround(plot_pixels * length(axis) / longest)), fewest);
  };
  return {pixels(x), pixels(y)};
}

Canvas colour_plot(const std::string& title, const PlotAxis& x, const PlotAxis& y,
                   const Raster& raster, const ColourScale& scale) {
  const auto [width, height] = pixels_of_plot(x, y);
  const Box box{left_margin, top_margin, width, height};
  Canvas canvas = framed(box, 200, title, x, y);
  canvas.text(2 * label_gap, box.top + box.height / 2, y.label, Align::left);
  const ColourMap map{axis_of(raster, scale), scale.middle};
  draw_raster(canvas, box, raster, map);
  draw_colour_bar(canvas, {box.right() + 24, box.top, 22, box.height}, map);
  return canvas;
}

Canvas line_plot(const std::string& title, const PlotAxis& x, const Raster& row,
                 const ColourScale& scale) {
  const Box box{left_margin, top_margin, plot_pixels, plot_pixels * 5 / 8};
  PlotAxis y = axis_of(row, scale);
  if (!scale.low && !scale.is_logarithmic) {
    y.range = {y.range.low - y.range.width() / 20, y.range.high + y.range.width() / 20};
  }
  Canvas canvas = framed(box, 48, title, x, y);
  const auto sample = [&](int pixel) {
    return (2 * pixel + 1) * row.values.size() / (2 * std::size_t{plot_pixels});
  };
  const auto height_at = [&](int pixel) {
    const double value = row.values[sample(pixel)];
    const double fraction = std::isfinite(value) ? std::clamp(fraction_of(y, value), 0.0, 1.0) : 0;
    return box.bottom() - 1 - static_cast<int>(std::lround(fraction * (box.height - 1)));
  };
  for (int pixel = 1; pixel < box.width; ++pixel) {
    if (!row.shows(sample(pixel - 1)) || !row.shows(sample(pixel))) continue;
    const auto [top, bottom] = std::minmax({height_at(pixel - 1), height_at(pixel)});
    canvas.fill({box.left + pixel - 1, top, 2, bottom - top + 2}, colour_of(0.2));
  }
  return canvas;
}

}  // namespace hugoniot
