#include "data/gap_marks.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace hugoniot {
namespace {

/// Files round a mark to a float, or the largest float to a few digits.
bool matches_mark(double value, double mark) {
  return std::abs(value - mark) <= (std::abs(mark) > 1e30 ? 1e-3 : 1e-7) * std::abs(mark);
}

bool is_usual_mark(double value) {
  if (value > -999 && value < 1e30) return false;
  constexpr std::array marks{-999.0,    -999.25,    -999.9,     -999.99,     -9999.0,
                             -9999.9,   -9999.99,   -32767.0,   -32768.0,    -99999.0,
                             -999999.0, 9.96921e36, 1.70141e38, 3.402823e38, -3.402823e38};
  return std::ranges::any_of(marks, [value](double mark) { return matches_mark(value, mark); });
}

/// A trench is 9999 m deep only beside other such depths.
bool fits_a_neighbour(std::span<const double> values, const std::array<std::size_t, 3>& counts,
                      std::size_t at) {
  const auto fits = [&](std::size_t other) {
    return !is_usual_mark(values[other]) &&
           std::abs(values[other] - values[at]) < 0.1 * std::abs(values[at]);
  };
  std::size_t stride = 1;
  for (const std::size_t count : counts) {
    const std::size_t place = at / stride % count;
    if ((place > 0 && fits(at - stride)) || (place + 1 < count && fits(at + stride))) return true;
    stride *= count;
  }
  return false;
}

}  // namespace

void blank_gap_marks(std::vector<double>& values, const std::array<std::size_t, 3>& counts,
                     std::optional<double> given) {
  if (given) {
    std::ranges::replace_if(values, [&](double value) { return matches_mark(value, *given); }, NAN);
    return;
  }
  double lowest = HUGE_VAL;
  for (const double value : values) {
    if (!is_usual_mark(value)) lowest = std::min(lowest, value);
  }
  std::vector<std::size_t> gaps;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (!is_usual_mark(values[at])) continue;
    // A sea that is deeper anywhere has true depths of 999 m, also on lone peaks.
    const bool is_common_depth = values[at] > -1000 && values[at] < 0 && lowest < 0.8 * values[at];
    if (!is_common_depth && !fits_a_neighbour(values, counts, at)) gaps.push_back(at);
  }
  for (const std::size_t at : gaps) values[at] = NAN;
}

}  // namespace hugoniot
