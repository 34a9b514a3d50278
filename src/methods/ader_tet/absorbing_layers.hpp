// Absorbing layers along any faces of the boundary. `kernels/problem/absorbing_layers.hpp` has the
// rate of decay, which is here taken as linear in each element.
#pragma once

#include "methods/ader_tet/stepper.hpp"

namespace hugoniot::seismic {

class AbsorbingLayers : public StepHook {
 public:
  /// Collective. Throws InputError if a layer reaches a probe, a source or a fault.
  explicit AbsorbingLayers(const Workspace& workspace);

  void set_tick(double length) override;
  void after_tick(int tick, int last) override;

 private:
  struct Damped {
    int cluster;
    int place;
    /// The rate of decay at each corner.
    std::array<double, 4> rates;
  };

  const Workspace& workspace_;
  std::vector<Damped> elements_;
  ClusterEnds ends_;
  DeviceArray<int> places_;
  /// For each element and corner, the share of the state that a step takes away.
  Reals shares_;
};

}  // namespace hugoniot::seismic
