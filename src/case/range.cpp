#include "case/range.hpp"

#include <array>
#include <map>
#include <numbers>

namespace hugoniot {
namespace {

constexpr double half_turn = std::numbers::pi;

/// Returns the range of the operation over the corners of the operands' box. An undefined corner,
/// such as zero times infinity, is taken to lie between the others.
Range at_corners(const Operation& operation, const Range& first, const Range& second) {
  Range found{HUGE_VAL, -HUGE_VAL};
  const int seconds = operation.arity == 1 || second.is_point() ? 1 : 2;
  for (int i = 0; i < (first.is_point() ? 1 : 2); ++i) {
    for (int j = 0; j < seconds; ++j) {
      const std::array corner{i == 0 ? first.lower : first.upper,
                              j == 0 ? second.lower : second.upper};
      const double value = operation.evaluate(corner.data());
      if (!std::isnan(value)) found = found.joined(Range::of(value));
    }
  }
  return found.lower <= found.upper ? found : Range::everything();
}

Range within(const Range& range, double lower, double upper) {
  return {std::clamp(range.lower, lower, upper), std::clamp(range.upper, lower, upper)};
}

bool has_phase(const Range& angle, double phase, double period) {
  return phase + period * std::ceil((angle.lower - phase) / period) <= angle.upper;
}

Range of_wave(const Operation& operation, const Range& angle, double crest) {
  const Range ends = at_corners(operation, angle, {});
  return {has_phase(angle, crest + half_turn, 2 * half_turn) ? -1 : ends.lower,
          has_phase(angle, crest, 2 * half_turn) ? 1 : ends.upper};
}

Range of_power(const Operation& operation, const Range& base, const Range& exponent) {
  if (base.lower >= 0 || !exponent.is_point() || exponent.lower != std::round(exponent.lower)) {
    return at_corners(operation, within(base, 0, HUGE_VAL), exponent);
  }
  if (std::fmod(exponent.lower, 2) == 0) return at_corners(operation, magnitude_of(base), exponent);
  return exponent.lower < 0 && base.has(0) ? Range::everything()
                                           : at_corners(operation, base, exponent);
}

Range of_choice(const Range* operands) {
  const Range holds = truth_of(operands[0]);
  return holds.is_point() ? operands[holds.lower != 0 ? 1 : 2] : operands[1].joined(operands[2]);
}

bool wraps(const Range& value, const Range& divisor) {
  static const Operation& division = *find_operation("/");
  const Range laps = at_corners(division, value, divisor);
  return divisor.has(0) || std::floor(laps.lower) != std::floor(laps.upper);
}

}  // namespace

Monotonicity monotonicity_of(const Operation& operation) {
  using enum Monotonicity;
  static const std::map<std::string_view, Monotonicity> others{
      {"<", stepwise},     {"<=", stepwise},
      {">", stepwise},     {">=", stepwise},
      {"floor", stepwise}, {"ceil", stepwise},
      {"round", stepwise}, {"sign", stepwise},
      {"==", equality},    {"!=", equality},
      {"&&", logic},       {"||", logic},
      {"!", logic},        {"?", choice},
      {"/", quotient},     {"abs", even},
      {"hypot", even},     {"cosh", even},
      {"sqrt", root},      {"log", root},
      {"ln", root},        {"log2", root},
      {"log10", root},     {"asin", arc},
      {"acos", arc},       {"atanh", arc},
      {"pow", power},      {"sin", sine},
      {"cos", cosine},     {"tan", tangent},
      {"atan2", angle},    {"mod", Monotonicity::remainder},
      {"acosh", area}};
  const auto found = others.find(operation.name);
  return found == others.end() ? monotone : found->second;
}

Range enclose(const Operation& operation, Monotonicity course, const Range* operands) {
  const Range& a = operands[0];
  const Range& b = operands[1];
  switch (course) {
    case Monotonicity::root:
      return at_corners(operation, within(a, 0, HUGE_VAL), b);
    case Monotonicity::area:
      return at_corners(operation, within(a, 1, HUGE_VAL), b);
    case Monotonicity::arc:
      return at_corners(operation, within(a, -1, 1), b);
    case Monotonicity::even:
      return at_corners(operation, magnitude_of(a), magnitude_of(b));
    case Monotonicity::logic:
      return at_corners(operation, truth_of(a), truth_of(b));
    case Monotonicity::equality:
      if (a.upper < b.lower || b.upper < a.lower || (a.is_point() && b.is_point())) break;
      return {0, 1};
    case Monotonicity::choice:
      return of_choice(operands);
    case Monotonicity::quotient:
      if (b.has(0)) return Range::everything();
      break;
    case Monotonicity::power:
      return of_power(operation, a, b);
    case Monotonicity::sine:
      return of_wave(operation, a, half_turn / 2);
    case Monotonicity::cosine:
      return of_wave(operation, a, 0);
    case Monotonicity::tangent:
      if (has_phase(a, half_turn / 2, half_turn)) return Range::everything();
      break;
    case Monotonicity::angle:
      if (a.has(0) && b.lower <= 0) return {-half_turn, half_turn};
      break;
    case Monotonicity::remainder:
      if (wraps(a, b)) return b.joined({});
      break;
    default:
      break;
  }
  return at_corners(operation, a, b);
}

bool may_jump(Monotonicity course, const Range* operands, const Range& result) {
  if (course == Monotonicity::remainder) return wraps(operands[0], operands[1]);
  return course == Monotonicity::stepwise && !result.is_point();
}

Range truth_of(const Range& condition) {
  if (!condition.has(0)) return Range::of(1);
  return {0, condition.is_point() ? 0.0 : 1.0};
}

Range magnitude_of(const Range& range) {
  return {std::max({range.lower, -range.upper, 0.0}), std::max(-range.lower, range.upper)};
}

}  // namespace hugoniot
