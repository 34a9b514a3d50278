#pragma once

#include "kernels/lines/findings.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// Surveys the medium for DG and finite differences; see `kernels/lines/medium.hpp`.
class MediumSurvey {
 public:
  explicit MediumSurvey(const Workspace& workspace);

  /// Surveys a new mesh, and raises the rate in the clock's findings.
  void examine(Pool state, double duration = 0) const;
  /// Raises the clock's rate for the result of a step.
  void limit_step(const Part& part, Pool state) const;
  /// Whether `limit_step` reads the state and its ghost cells. A linear equation needs neither.
  bool reads_state() const { return has_kernel_ && !workspace_.spec().equation.has("is_linear"); }

  /// Returns this rank's findings from the last survey. It waits for the queue.
  lines::MediumFindings findings() const;

 private:
  const Workspace& workspace_;
  bool has_kernel_;
  Kernel<lines::MediumArguments> kernel_;
  DeviceArray<lines::MediumFindings> findings_;
};

}  // namespace hugoniot
