// The points at which an output shows the state of tetrahedra.
#pragma once

#include "methods/ader_tet/state.hpp"

namespace hugoniot::seismic {

/// A list of points, such as the centres of a frame's cells. If the case asks for running maxima,
/// they are kept at exactly these points, after every step of each point's own cluster.
class SamplePoints : public StepHook {
 public:
  /// The points of all ranks. One that no rank has lies outside the mesh.
  struct List {
    Index count;
    /// The numbers of this rank's points, in ascending order.
    std::vector<Index> own;
    /// Maps a place in `own` to the point's spot.
    std::function<Spot(Index)> spot_of;
  };

  /// What the points have besides the quantities, the material and the running maxima.
  struct Extras {
    bool ground_motion;
    bool plastic_strain;
  };

  SamplePoints(const Workspace& workspace, List list, Extras extras = {});

  const List& list() const { return list_; }

  static Names motion_names() {
    return {"pgv", "pga", "pgd", "displacement_x", "displacement_y", "displacement_z"};
  }
  /// Returns the names of the values at a point, and those values.
  Names names() const;
  SharedRows values() const;

  bool has_maxima() const { return width() > 0; }
  /// Returns the number of values that are kept at a point: the maxima, and any ground motion.
  Index width() const { return tracked_count() + (extras_.ground_motion ? Motion::columns : 0); }
  SharedRows maxima() const;
  /// Overwrites the running maxima with those that `load` supplies. Collective.
  void fetch_maxima(const SharedRows::Load& load);
  /// Widens the range of each maximum, so that it holds this rank's values.
  void widen(std::span<VariableStatistics> ranges) const;
  /// Queues the update of all running maxima with the current state.
  void track_all() const { track(own_count(), nullptr); }
  void after_tick(int /*tick*/, int last) override {
    track(ends_.up_to(last), workspace_.times.data());
  }

 private:
  std::vector<Spot> spots_of(const SharedRows::Some& points) const;
  void start_tracking();
  void track(Index count, const StepTimes* times) const;
  std::vector<double> plastic_strains(const std::vector<Spot>& spots) const;
  Index own_count() const { return std::ssize(list_.own); }
  Index tracked_count() const { return std::ssize(workspace_.model.spec.output.maxima); }

  const Workspace& workspace_;
  List list_;
  Extras extras_;
  // The rest is used only for running maxima.
  /// The place of each of this rank's points on the device, where they are sorted by cluster.
  std::vector<Index> places_;
  ClusterEnds ends_;
  std::optional<Sampler> sampler_;
  DeviceArray<unsigned> tracked_;
  DeviceArray<int> clusters_;
  Kernel<MaximaArguments> kernel_;
  Reals samples_;
  Reals maxima_;
};

}  // namespace hugoniot::seismic
