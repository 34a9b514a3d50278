#pragma once

#include <functional>
#include <vector>

#include "case/range.hpp"

namespace hugoniot {

/// A function of time that the time steps must resolve.
struct Signal {
  using Bound = std::function<double(const Range& time)>;

  /// Gives the signal's value at an instant, or an upper bound over an interval.
  Bound upper_bound;
  /// The relative error allowed in the signal's integral.
  double tolerance = 4e-4;
  /// The fraction by which a step may exceed the one before; 0 for no limit.
  double growth = 0;
};

using SignalSearch = std::function<std::vector<Signal>(const Range& run)>;

/// The longest step allowed among those that overlap the interval `time`.
struct StepBound {
  Range time;
  double step;
};

/// Returns the step bounds for the times of a run, in time order, with which the midpoint rule
/// (order 2) or Simpson's rule (order 4) integrates the signal within its tolerance.
std::vector<StepBound> find_step_bounds(const Signal& signal, const Range& run, int order);

}  // namespace hugoniot
