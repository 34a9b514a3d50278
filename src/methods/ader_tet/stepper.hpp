#pragma once

#include "device/messenger.hpp"
#include "methods/ader_tet/workspace.hpp"

namespace hugoniot::seismic {

/// A set of hooks into the steps, as for sources, faults and probes. What it queues in a tick must
/// be the same in every step.
class StepHook {
 public:
  virtual ~StepHook() = default;

  /// Runs before the first step, and whenever the length of a tick changes.
  virtual void set_tick(double /*length*/) {}
  virtual void before_step(const StepTimes& /*times*/) {}
  // The clusters up to `last` begin a step in this tick. `with_waves` follows their predictor.
  virtual void before_tick(int /*tick*/, int /*last*/) {}
  virtual void with_waves(int /*tick*/, int /*last*/) {}
  /// Runs when the clusters up to `last` have ended a step.
  virtual void after_tick(int /*tick*/, int /*last*/) {}
  virtual void after_step(const StepTimes& /*times*/, double /*end*/) {}
};

/// Clustered local time stepping, in which a step of cluster c lasts 2^c ticks. In each tick, all
/// clusters that begin a step are predicted together, which gives their waves. The clusters that
/// end a step are then corrected together.
class Stepper {
 public:
  explicit Stepper(const Workspace& workspace);

  /// Adds a hook. Hooks are called in the order in which they join.
  void join(StepHook& hook);

  /// Queues one of the run's steps. Collective.
  void step(double start, double length, double end);

  /// Returns the mesh's number of the rank's first element that is not finite, or -1.
  int first_bad_element() const;
  const Traffic& traffic() const { return traffic_; }

 private:
  struct LinksOnDevice {
    LinksOnDevice(const Workspace& workspace, const Links& links);

    const ClusterEnds& ends;
    DeviceArray<int> from;
    DeviceArray<int> to;
  };

  void fill_matrices() const;
  void queue_tick(int tick);
  void predict(Index first, Index count, std::string_view group) const;
  void correct(Index first, Index count) const;
  void find_first_halves(int last) const;
  void predict_and_exchange(int last);
  void bridge_clusters(int last) const;
  void combine(const LinksOnDevice& links, int cluster, double sign) const;
  products::Operand waves_at(const int* index) const {
    return workspace_.waves.operand(0, 0, index);
  }

  const Workspace& workspace_;
  const Tables& tables_;
  const tetrahedra::Clusters& clusters_;
  Traffic traffic_;
  Messenger messenger_;
  std::vector<StepHook*> hooks_;
  std::function<void()> queue_ticks_;

  Reals stars_;
  Reals departures_;
  Reals arrivals_;
  /// For each face, the time integral of the change of its velocity if no wave came in.
  Reals local_changes_;
  /// The step of each cluster, and the tick of which the steps are multiples.
  Reals steps_;
  double tick_ = 0;
  std::vector<DeviceArray<int>> arriving_;

  LinksOnDevice first_halves_;
  LinksOnDevice second_halves_;
  LinksOnDevice sums_;
  /// The element, the side and the cluster of each link in `first_halves_`.
  std::array<DeviceArray<int>, 3> of_halves_;
  Reals traces_;

  /// The numbers of the waves that each exchange sends and receives.
  std::vector<DeviceArray<int>> sent_;
  std::vector<DeviceArray<int>> received_;
  DeviceArray<Bits> first_bad_{workspace_.device, 1};
};

}  // namespace hugoniot::seismic
