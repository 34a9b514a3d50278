#include "io/plot.hpp"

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

/// The colour map runs from dark to bright, so it also works in grey and for the colour-blind.
Colour colour_of(double fraction) {
  constexpr std::array<Colour, 7> stops{{{8, 10, 40},
                                         {48, 32, 122},
                                         {122, 44, 140},
                                         {192, 62, 108},
                                         {238, 114, 60},
                                         {250, 184, 62},
                                         {255, 248, 190}}};
  if (std::isnan(fraction)) return {0, 255, 0};
  const double scaled = std::clamp(fraction, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(scaled), stops.size() - 2);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = std::lround(
        std::lerp(stops[stop][i], stops[stop + 1][i], scaled - static_cast<double>(stop)));
  }
  return colour;
}

/// Returns the values' range, widened if they are nearly equal so that round-off stays hidden.
Interval range_of(const std::vector<double>& values) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  if (range.width() > 1e-12 * size && size > 1e-290) return range;
  if (!std::isfinite(size) || size <= 1e-290) return {-1, 1};
  return {range.low - size / 10, range.high + size / 10};
}

struct Tick {
  /// The distance from the low end of the axis.
  int pixel;
  std::string label;
};

/// Returns ticks at round values, at least `spacing` pixels apart.
std::vector<Tick> ticks(Interval range, int pixels, int spacing) {
  const double least = range.width() * std::min(1.0, 1.0 * spacing / pixels);
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  const double step = power * (least <= power       ? 1
                               : least <= 2 * power ? 2
                               : least <= 5 * power ? 5
                                                    : 10);
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const int digits = std::max(static_cast<int>(std::log10(size / step)) + 2, 4);
  std::vector<Tick> result;
  for (double n = std::ceil(range.low / step - 1e-9); n * step <= range.high + 1e-9 * step; ++n) {
    const double pixel = (n * step - range.low) / range.width() * (pixels - 1);
    result.push_back(
        {static_cast<int>(std::lround(pixel)), fmt::format("{:.{}g}", n * step + 0.0, digits)});
  }
  return result;
}

void draw_vertical_axis(Canvas& canvas, const Box& box, Interval range, bool on_the_right) {
  for (const Tick& tick : ticks(range, box.height, 60)) {
    const int y = box.bottom() - 1 - tick.pixel;
    canvas.fill({on_the_right ? box.right() : box.left - tick_length, y, tick_length, 1}, ink);
    canvas.text(on_the_right ? box.right() + label_gap : box.left - label_gap, y, tick.label,
                on_the_right ? Align::left : Align::right);
  }
}

/// A canvas with the title and the axes around the box.
Canvas framed(const Box& box, int right_margin, const std::string& title, Interval x, Interval y) {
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
  canvas.text(box.left + box.width / 2, box.bottom() + 4 * label_gap, "x", Align::centre);
  draw_vertical_axis(canvas, box, y, false);
  return canvas;
}

void draw_colour_bar(Canvas& canvas, const Box& bar, Interval range) {
  for (int y = 0; y < bar.height; ++y) {
    canvas.fill({bar.left, bar.bottom() - 1 - y, bar.width, 1}, colour_of(y / (bar.height - 1.0)));
  }
  canvas.outline(bar);
  draw_vertical_axis(canvas, bar, range, true);
}

/// Blends a colour with grey, which the colour map does not contain.
Colour as_border(Colour colour) {
  for (unsigned char& part : colour) part = (part + 2 * 140) / 3;
  return colour;
}

void draw_raster(Canvas& canvas, const Box& box, const Raster& raster, Interval range) {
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
      const Colour colour = colour_of((raster.values[sample(i, j)] - range.low) / range.width());
      const bool border = !raster.regions.empty() &&
                          (region(i, j) != region(i - 1, j) || region(i, j) != region(i, j - 1));
      canvas.fill({box.left + i, box.bottom() - 1 - j, 1, 1}, border ? as_border(colour) : colour);
    }
  }
}

}  // namespace

Canvas colour_plot(const std::string& title, Interval x, Interval y, const Raster& raster) {
  const auto pixels = [longest = std::max(x.width(), y.width())](Interval side) {
    constexpr int fewest = 160;
    return std::max(static_cast<int>(std::lround(plot_pixels * side.width() / longest)), fewest);
  };
  const Box box{left_margin, top_margin, pixels(x), pixels(y)};
  Canvas canvas = framed(box, 200, title, x, y);
  canvas.text(2 * label_gap, box.top + box.height / 2, "y", Align::left);
  const Interval range = range_of(raster.values);
  draw_raster(canvas, box, raster, range);
  draw_colour_bar(canvas, {box.right() + 24, box.top, 22, box.height}, range);
  return canvas;
}

Canvas line_plot(const std::string& title, Interval x, const std::vector<double>& values) {
  const Box box{left_margin, top_margin, plot_pixels, plot_pixels * 5 / 8};
  const Interval tight = range_of(values);
  const Interval range{tight.low - tight.width() / 20, tight.high + tight.width() / 20};
  Canvas canvas = framed(box, 48, title, x, range);
  const auto height_at = [&](int pixel) {
    const double value = values[(2 * pixel + 1) * values.size() / (2 * std::size_t{plot_pixels})];
    const double fraction = std::isfinite(value) ? (value - range.low) / range.width() : 0;
    return box.bottom() - 1 - static_cast<int>(std::lround(fraction * (box.height - 1)));
  };
  for (int pixel = 1; pixel < box.width; ++pixel) {
    const auto [top, bottom] = std::minmax({height_at(pixel - 1), height_at(pixel)});
    canvas.fill({box.left + pixel - 1, top, 2, bottom - top + 2}, colour_of(0.2));
  }
  return canvas;
}

}  // namespace hugoniot
