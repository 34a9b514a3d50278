#pragma once

#include "device/messenger.hpp"
#include "methods/ader_tet/workspace.hpp"

namespace hugoniot::seismic {

/// Something that takes part in steps. What it queues in a tick must be the same in every step.
class Attendant {
 public:
  virtual ~Attendant() = default;

  virtual void before_step(const StepTimes& /*times*/) {}
  // The clusters up to `last` begin a step in that tick, and the waves of those are then ready.
  virtual void before_tick(int /*tick*/, int /*last*/) {}
  virtual void with_waves(int /*tick*/, int /*last*/) {}
  /// Those up to `last` have ended one.
  virtual void after_tick(int /*tick*/, int /*last*/) {}
  virtual void after_step(const StepTimes& /*times*/, double /*end*/) {}
};

/// In a tick, all clusters that begin a step are predicted in one launch, which gives their waves.
/// Those that end one are then corrected in another.
class Stepper {
 public:
  explicit Stepper(const Workspace& workspace);

  /// They are called in the order in which they join.
  void join(Attendant& attendant);

  /// Queues one of the run's steps. Collective.
  void step(double start, double length, double end);

  /// The mesh's number of the rank's first element that is not finite, or -1.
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
  void correct(const Section& section, int last) const;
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
  std::vector<Attendant*> attendants_;
  std::function<void()> queue_ticks_;

  Reals stars_;
  Reals departures_;
  Reals arrivals_;
  /// For each face, the integral of the change of its velocity if no wave came.
  Reals local_changes_;
  /// For each cluster, and the tick that they are multiples of.
  Reals steps_;
  double tick_ = 0;
  DeviceArray<int> cluster_of_;
  std::vector<DeviceArray<int>> arriving_;

  LinksOnDevice first_halves_;
  LinksOnDevice second_halves_;
  LinksOnDevice sums_;
  /// Of each of the first halves: its element, its side and its cluster.
  std::array<DeviceArray<int>, 3> of_halves_;
  Reals traces_;

  /// For each exchange.
  std::vector<DeviceArray<int>> sent_;
  std::vector<DeviceArray<int>> received_;
  DeviceArray<Bits> first_bad_{workspace_.device, 1};
};

}  // namespace hugoniot::seismic
