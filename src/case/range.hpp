// Interval arithmetic: bounds on an operation from those on its operands. Rounding is ignored.
#pragma once

#include <algorithm>
#include <cmath>

#include "case/expression.hpp"

namespace hugoniot {

struct Range {
  double lower = 0;
  double upper = 0;

  static Range of(double value) { return {value, value}; }
  static Range everything() { return {-HUGE_VAL, HUGE_VAL}; }

  bool is_point() const { return lower == upper; }
  bool has(double value) const { return lower <= value && value <= upper; }
  double width() const { return upper - lower; }
  /// Returns the point at that fraction of the way from `lower` to `upper`.
  double at(double fraction) const { return lower + fraction * width(); }
  Range joined(const Range& other) const {
    return {std::min(lower, other.lower), std::max(upper, other.upper)};
  }
};

/// How an operation varies with its operands.
enum class Monotonicity : unsigned char {
  /// Monotone in each operand, with the others fixed.
  monotone,
  /// Monotone, and defined only where the first operand is not negative.
  root,
  /// Monotone, and defined only from 1 on.
  area,
  /// Monotone, and defined only from -1 to 1.
  arc,
  /// Monotone in the magnitudes.
  even,
  /// Monotone, and constant between its jumps.
  stepwise,
  logic,
  equality,
  choice,
  quotient,
  power,
  sine,
  cosine,
  tangent,
  angle,
  remainder
};

Monotonicity monotonicity_of(const Operation& operation);

/// Returns a range that contains every value of the operation that is not NaN.
Range enclose(const Operation& operation, Monotonicity course, const Range* operands);

/// Returns whether the operation may jump within these bounds. A test of equality holds only at
/// points, and does not count.
bool may_jump(Monotonicity course, const Range* operands, const Range& result);

/// Returns the range of a condition's truth value: [0, 0], [1, 1], or [0, 1] if it is undecided.
Range truth_of(const Range& condition);

Range magnitude_of(const Range& range);

}  // namespace hugoniot
