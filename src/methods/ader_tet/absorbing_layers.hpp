// Absorbing layers (Cerjan and others 1985; Israeli and Orszag 1981). Within the thickness L of a
// boundary, the stress and the velocity decay at one rate, which keeps the impedance:
//
//   dQ/dt = ... - d Q,   d = 2 p_speed / L (1 - distance / L)^2
//
// This only ever takes energy away, so no medium or mesh makes it unstable.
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
