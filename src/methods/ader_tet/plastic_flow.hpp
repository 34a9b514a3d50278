#pragma once

#include "methods/ader_tet/stepper.hpp"

namespace hugoniot::seismic {

/// Off-fault plasticity. After each step, the stress is tested at the nodes of each element, and
/// what flows there is interpolated (Wollherr, Gabriel and Uphoff 2018). `kernels/tet/yield.hpp`
/// has the law.
class PlasticFlow : public StepHook {
 public:
  /// Collective. Throws InputError if the initial stress is beyond the yield stress.
  PlasticFlow(const Workspace& workspace, const Plasticity& spec);

  void set_tick(double length) override;
  void after_tick(int tick, int last) override;

 private:
  const Workspace& workspace_;
  double relaxation_time_;
  Kernel<YieldArguments> yield_;
  // These are the arrays of `YieldArguments`.
  Reals at_nodes_;
  Reals rock_;
  DeviceArray<double> compliances_;
  DeviceArray<double> flowing_;
};

}  // namespace hugoniot::seismic
