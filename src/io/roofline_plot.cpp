#include "io/roofline_plot.hpp"

#include <fmt/format.h>

#include <cmath>

namespace hugoniot {
namespace {

using Align = Canvas::Align;

constexpr Box box{110, 48, 768, 480};

/// A logarithmic axis that spans whole decades.
struct LogAxis {
  double low;
  double high;
  int pixels;

  LogAxis(double least, double most, int length)
      : low(std::floor(std::log10(least))), high(std::ceil(std::log10(most))), pixels(length) {}

  int pixel_of(double value) const {
    return static_cast<int>((std::log10(value) - low) / (high - low) * (pixels - 1));
  }
  double value_at(int pixel) const {
    return std::pow(10, low + (high - low) * pixel / (pixels - 1));
  }

  void for_decades(const auto& draw) const {
    for (double power = low; power <= high; ++power) draw(std::pow(10, power));
  }
};

}  // namespace

Canvas roofline_plot(const std::string& title, const Roofline& roofline) {
  const LogAxis x(0.1, 100, box.width);
  double least = roofline.ceiling_at(0.1);
  for (const Roofline::Mark& mark : roofline.marks) least = std::min(least, mark.flops);
  const LogAxis y(least, 1.5 * roofline.flops, box.height);
  const auto row_of = [&](double flops) { return box.bottom() - 1 - y.pixel_of(flops); };

  Canvas canvas(box.right() + 40, box.bottom() + 60);
  constexpr Colour faint{225, 225, 225};
  x.for_decades([&](double intensity) {
    canvas.fill({box.left + x.pixel_of(intensity), box.top, 1, box.height}, faint);
    canvas.text(box.left + x.pixel_of(intensity), box.bottom() + 16, fmt::format("{:g}", intensity),
                Align::centre);
  });
  y.for_decades([&](double flops) {
    canvas.fill({box.left, row_of(flops), box.width, 1}, faint);
    canvas.text(box.left - 9, row_of(flops), fmt::format("{:g}", flops / 1e9), Align::right);
  });
  canvas.outline(box);
  canvas.text(box.left, box.top / 2, "GFLOP/s in f64: " + title, Align::left);
  canvas.text(box.left + box.width / 2, box.bottom() + 40, "flops a byte", Align::centre);
  for (int pixel = 0; pixel < box.width; ++pixel) {
    canvas.fill({box.left + pixel, row_of(roofline.ceiling_at(x.value_at(pixel))) - 1, 1, 3}, ink);
  }
  canvas.text(box.left + 12, box.top + 18,
              fmt::format("ceilings: {:.4g} GB/s, {:.5g} GFLOP/s", roofline.bytes_per_second / 1e9,
                          roofline.flops / 1e9),
              Align::left);
  constexpr std::array<Colour, 4> colours{
      {{0, 114, 178}, {213, 94, 0}, {0, 158, 115}, {204, 121, 167}}};
  int line = box.bottom() - 22 * static_cast<int>(roofline.marks.size() + 1);
  for (std::size_t n = 0; const Roofline::Mark& mark : roofline.marks) {
    const Colour colour = colours[n++ % colours.size()];
    canvas.fill({box.left + x.pixel_of(mark.intensity) - 5, row_of(mark.flops) - 5, 11, 11},
                colour);
    canvas.text(box.right() - 36, line += 22, mark.label, Align::right);
    canvas.fill({box.right() - 26, line - 5, 11, 11}, colour);
  }
  return canvas;
}

}  // namespace hugoniot
