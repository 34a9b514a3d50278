#pragma once

#include <map>

#include "run/time_loop.hpp"

namespace hugoniot {

/// Ends the search for a steady state. The *residual* is the root mean square of an unknown's
/// change in one step, over that of its values; the largest counts, and a vector counts as a whole.
class SteadyWatch {
 public:
  SteadyWatch(const Workspace& workspace, TimeLoop& loop)
      : workspace_(workspace), loop_(loop), improved_at_(loop.steps()) {}

  void limit(Goal& goal) const;
  /// Measures the last step, if that is due. Collective; throws NumericalError if the flow keeps
  /// changing.
  void look_if_due();

  /// Returns the last residual, which is NaN before the first.
  double residual() const { return residual_; }
  /// Returns the share of its decades that the residual has fallen.
  double settled_share() const;
  void warn_if_unsettled() const;

 private:
  double measure();

  const Workspace& workspace_;
  TimeLoop& loop_;
  double residual_ = NAN;
  double highest_ = 0;
  /// The residual when it last had fallen markedly, and that step.
  double best_ = HUGE_VAL;
  Index improved_at_;
  bool has_stalled_ = false;
  /// For each variable, the largest sum of squares that it has had.
  std::map<std::string, double> peaks_;
};

}  // namespace hugoniot
