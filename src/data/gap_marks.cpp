#include "data/gap_marks.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace hugoniot {
namespace {

/// Compares loosely, since files round a mark to a float, or the largest float to a few digits.
bool matches_mark(double value, double mark) {
  return std::abs(value - mark) <= (std::abs(mark) > 1e30 ? 1e-3 : 1e-7) * std::abs(mark);
}

bool is_usual_mark(double value) {
  if (value > -999 && value < 9999) return false;
  constexpr std::array marks{-999.0,    -999.25,    -999.9,     -999.99,     -9999.0,
                             -9999.9,   -9999.99,   -32767.0,   -32768.0,    -99999.0,
                             -999999.0, 9999.0,     9999.9,     32767.0,     65535.0,
                             99999.0,   999999.0,   1e20,       -1e20,       1e30,
                             -1e30,     9.96921e36, 1.70141e38, 3.402823e38, -3.402823e38};
  return std::ranges::any_of(marks, [value](double mark) { return matches_mark(value, mark); });
}

bool is_plain(double value) { return !std::isnan(value) && !is_usual_mark(value); }

/// The values of a raster or a series, with the first axis running fastest.
struct Nodes {
  std::span<const double> values;
  std::array<std::size_t, 3> counts;

  void for_neighbours(std::size_t at, const auto& visit) const {
    std::size_t stride = 1;
    for (const std::size_t count : counts) {
      const std::size_t place = at / stride % count;
      if (place > 0) visit(at - stride);
      if (place + 1 < count) visit(at + stride);
      stride *= count;
    }
  }

  /// Returns the differences to those neighbours that are neither NaN nor a usual mark.
  std::vector<double> steps_from(std::size_t at) const {
    std::vector<double> steps;
    for_neighbours(at, [&](std::size_t other) {
      if (is_plain(values[other])) steps.push_back(std::abs(values[other] - values[at]));
    });
    return steps;
  }

  /// Returns whether a node's value is too far from its neighbours' to be real. A trench is 9999 m
  /// deep only beside similar depths, but a depth of 999 m may differ by as much as the slope
  /// allows.
  bool stands_out(std::size_t at, bool is_common_depth) const {
    double reach = 0.1 * std::abs(values[at]);
    for_neighbours(at, [&](std::size_t other) {
      if (!is_common_depth || !is_plain(values[other])) return;
      for (const double step : steps_from(other)) reach = std::max(reach, 2 * step);
    });
    const std::vector<double> steps = steps_from(at);
    return !steps.empty() && std::ranges::min(steps) >= reach;
  }
};

/// Blanks marks such as 99 or 999. These are also common values, so they count only if they lie far
/// beyond all others, as a tide of 99 m does.
void blank_small_marks(std::vector<double>& values) {
  const auto is_small_mark = [](double value) {
    constexpr std::array marks{99.0, 99.9, 99.99, -99.0, -99.9, -99.99, 999.0, 999.9};
    return std::ranges::any_of(marks, [value](double mark) { return matches_mark(value, mark); });
  };
  double largest = 0;
  for (const double value : values) {
    if (is_plain(value) && !is_small_mark(value)) largest = std::max(largest, std::abs(value));
  }
  if (largest == 0) return;
  std::ranges::replace_if(
      values, [&](double value) { return std::abs(value) > 5 * largest && is_small_mark(value); },
      NAN);
}

}  // namespace

void blank_gap_marks(std::vector<double>& values, const std::array<std::size_t, 3>& counts,
                     std::optional<double> given) {
  if (given) {
    std::ranges::replace_if(values, [&](double value) { return matches_mark(value, *given); }, NAN);
    return;
  }
  blank_small_marks(values);
  double lowest = HUGE_VAL;
  for (const double value : values) {
    if (is_plain(value)) lowest = std::min(lowest, value);
  }
  const Nodes nodes{values, counts};
  std::vector<std::size_t> gaps;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (!is_usual_mark(values[at])) continue;
    const bool is_common_depth = values[at] > -1000 && values[at] < 0 && lowest < 0.8 * values[at];
    if (lowest == HUGE_VAL || nodes.stands_out(at, is_common_depth)) gaps.push_back(at);
  }
  // A connected region of marks is a gap as a whole, if it stands out anywhere.
  for (const std::size_t at : gaps) values[at] = NAN;
  while (!gaps.empty()) {
    const std::size_t at = gaps.back();
    gaps.pop_back();
    nodes.for_neighbours(at, [&](std::size_t other) {
      if (!is_usual_mark(values[other])) return;
      values[other] = NAN;
      gaps.push_back(other);
    });
  }
}

}  // namespace hugoniot
