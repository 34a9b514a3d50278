// Interval arithmetic: bounds on an operation from those on its operands, but for rounding.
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
  /// The point that lies so far from the lower end to the upper.
  double at(double fraction) const { return lower + fraction * width(); }
  Range joined(const Range& other) const {
    return {std::min(lower, other.lower), std::max(upper, other.upper)};
  }
};

/// How an operation varies with its operands.
enum class Course : unsigned char {
  /// In each operand, while the others are held.
  monotone,
  /// Likewise, but only where the first is not negative.
  root,
  /// Likewise, from -1 to 1.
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

Course course_of(const Operation& operation);

/// Contains every value of the operation that is not NaN.
Range enclose(const Operation& operation, Course course, const Range* operands);

/// Whether the operation may jump within these bounds. A test of equality holds only at points,
/// and does not count.
bool may_jump(Course course, const Range* operands, const Range& result);

/// From 0 to 1 if a condition may hold and may fail.
Range truth_of(const Range& condition);

Range magnitude_of(const Range& range);

}  // namespace hugoniot
