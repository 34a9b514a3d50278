#pragma once

#include <functional>
#include <vector>

#include "case/range.hpp"

namespace hugoniot {

/// A function of time that steps must follow.
struct Signal {
  using Bound = std::function<double(const Range& time)>;

  /// Its value at an instant, or a bound on its values over a longer time.
  Bound upper_bound;
  /// The error that its integral may have, as a share of that.
  double tolerance = 4e-4;
  /// How much longer a step may be than the one before, as a share; 0 for any amount.
  double growth = 0;
};

using SignalSearch = std::function<std::vector<Signal>(double horizon)>;

/// No step that reaches into this time may be longer.
struct StepBound {
  Range time;
  double step;
};

/// The bounds up to the horizon, in order, with which the midpoint rule (order 2) or Simpson's
/// (order 4) integrates the signal within its tolerance.
std::vector<StepBound> find_step_bounds(const Signal& signal, double horizon, int order);

}  // namespace hugoniot
