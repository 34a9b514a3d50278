#pragma once

#include "methods/ader_tet/stepper.hpp"

namespace hugoniot::seismic {

/// A subfault of this rank, and its spot.
struct PlacedSubfault {
  Subfault subfault;
  Spot spot;
};

/// Kinematic ruptures. Their slip histories stay on the device, so the host has no work in a step.
class FiniteSources : public StepHook {
 public:
  /// Collective. Throws InputError for a point that is outside the mesh or in a fluid.
  explicit FiniteSources(const Workspace& workspace);

  /// Returns the moment of all sources once they have ended.
  double moment() const { return moment_; }

  void before_tick(int tick, int last) override { add(tick, last, false); }
  void after_tick(int tick, int last) override { add(tick, last, true); }

 private:
  void upload(std::vector<PlacedSubfault> placed);
  void add(int tick, int last, bool is_after) const;

  const Workspace& workspace_;
  double moment_ = 0;
  Kernel<FiniteSourceArguments> release_;
  Kernel<FiniteSourceArguments> sum_;
  ClusterEnds subfault_ends_;
  ClusterEnds element_ends_;
  // These are the arrays of `FiniteSourceArguments`.
  DeviceArray<Subfault> subfaults_;
  DeviceArray<float> shares_;
  DeviceArray<SourceElement> elements_;
  Reals amounts_;
  Reals bases_;
  Reals changes_;
  /// The place of each source element, and a 1 for each.
  DeviceArray<int> places_;
  Reals ones_;
};

}  // namespace hugoniot::seismic
