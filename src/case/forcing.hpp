#pragma once

#include "case/case.hpp"
#include "case/step_bounds.hpp"

namespace hugoniot {

/// How short the steps must be to follow a case's point sources, boundary rules and source
/// in time. Its answers depend only on their arguments, so restarts and batches change no step.
class Forcing {
 public:
  /// The search, if there is one, adds the signals that no expression of the case shows.
  Forcing(const Case& spec, SignalSearch search);
  /// Of one rate alone, for a rule of order 4 or more.
  Forcing(const Case& spec, const Expression& rate);

  /// `to`, unless the step must end before that.
  double end_of_step(double from, double to);

  /// Steps up to `step` long need no shortening up to the end of `time`.
  using Lull = StepBound;
  /// One that begins with this step, and ends where steps of its length are too long.
  Lull lull(double from, double to);
  /// The shortest of the bounds that those have used.
  double briefest() const { return briefest_; }

 private:
  double look_ahead(double from, double to);

  const Case* spec_;
  std::vector<Signal> signals_;
  SignalSearch search_;
  int order_;
  double horizon_ = 0;
  double briefest_ = HUGE_VAL;
  /// For each signal.
  std::vector<std::vector<StepBound>> bounds_;
};

}  // namespace hugoniot
