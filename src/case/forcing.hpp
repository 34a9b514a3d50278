#pragma once

#include "case/case.hpp"
#include "case/step_bounds.hpp"

namespace hugoniot {

/// Limits the time step so that it resolves time-dependent point sources, boundary rules and source
/// terms. The results depend only on the arguments, so restarts and batches change no step.
class Forcing {
 public:
  /// `search`, if given, adds the signals that do not appear in the case's expressions.
  Forcing(const Case& spec, SignalSearch search);
  /// Resolves a single rate, for a quadrature rule of order 4 or more.
  Forcing(const Case& spec, const Expression& rate);

  /// Returns `to`, or an earlier time if the step must be shorter.
  double end_of_step(double from, double to);

  /// Returns a bound on the steps that resolves the forcing, from this step until steps of its
  /// length are too long.
  StepBound resolving_bound(double from, double to);
  /// Returns the shortest step bound up to the current horizon.
  double briefest() const { return briefest_; }

 private:
  double look_ahead(double from, double to);

  const Case* spec_;
  std::vector<Signal> signals_;
  SignalSearch search_;
  int order_;
  double horizon_ = 0;
  double briefest_ = HUGE_VAL;
  /// The step bounds of each signal.
  std::vector<std::vector<StepBound>> bounds_;
};

}  // namespace hugoniot
