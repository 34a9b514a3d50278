#pragma once

#include "methods/ader_tet/faults.hpp"
#include "stepping/probe_source.hpp"

namespace hugoniot::seismic {

/// The faults' moment rate, as one probe that is read after every step of their finest cluster.
class MomentRate : public ProbeSource, public StepHook {
 public:
  /// Takes a first reading of the current state, which is at `time`. Collective.
  MomentRate(const Workspace& workspace, const Faults& faults, double time);

  void before_step(const StepTimes& times) override;
  void after_tick(int tick, int last) override;
  /// Collective.
  void after_step(const StepTimes& times, double end) override;

 private:
  /// Returns the sums of all ranks.
  std::vector<FixedPoint> all_sums() const;
  /// Keeps the moment rate after that many ticks of a step.
  void read(const std::vector<FixedPoint>& sums, int done, double time);

  const Workspace& workspace_;
  const tetrahedra::Clusters& clusters_;
  const Faults& faults_;
  Kernel<MomentRateArguments> kernel_;
  int finest_ = tetrahedra::Clusters::most;
  DeviceArray<double> weights_;
  /// For each tick and each cluster whose step ends with it, the sum of the weighted slip rates.
  DeviceArray<FixedPoint> sums_;
};

}  // namespace hugoniot::seismic
