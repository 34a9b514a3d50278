// The points at which an output shows the state of tetrahedra.
#pragma once

#include <unordered_map>

#include "methods/ader_tet/state.hpp"

namespace hugoniot::seismic {

/// A list of points, such as the centres of a frame's cells. If the case asks for running maxima,
/// they are kept at exactly these points, after every step of each point's own cluster.
class SamplePoints : public StepHook {
 public:
  /// Maps a point's number to its spot, whose element is -1 if the point lies outside the mesh.
  using SpotOf = std::function<Spot(Index)>;

  /// What the points have besides the quantities, the material and the running maxima.
  struct Extras {
    bool ground_motion;
    bool plastic_strain;
  };

  SamplePoints(const Workspace& workspace, Index count, SpotOf spot_of, Extras extras = {});

  Index size() const { return count_; }
  Spot spot(Index point) const { return spot_of_(point); }
  bool is_own(Index point) const;

  /// Returns the names of the values at a point, and those values.
  Names names() const;
  SharedRows values() const;

  bool has_maxima() const { return width() > 0; }
  /// Returns the number of values that are kept at a point: the maxima, and any ground motion.
  Index width() const { return tracked_count() + (extras_.ground_motion ? Motion::columns : 0); }
  SharedRows maxima() const;
  /// Overwrites the running maxima at the given points, ignoring those that this rank does not own.
  void store_maxima(const SharedRows::Own& points, std::span<const double> rows);
  /// Widens the range of each maximum, so that it holds this rank's values.
  void widen(std::span<VariableStatistics> ranges) const;
  /// Queues the update of all running maxima with the current state.
  void track_all() const { track(std::ssize(own_), nullptr); }
  void after_tick(int /*tick*/, int last) override {
    track(ends_.up_to(last), workspace_.times.data());
  }

 private:
  std::vector<Spot> spots_of(const SharedRows::Own& points) const;
  void start_tracking();
  void track(Index count, const StepTimes* times) const;
  std::vector<double> plastic_strains(const std::vector<Spot>& spots) const;
  Index tracked_count() const { return std::ssize(workspace_.model.spec.output.maxima); }

  const Workspace& workspace_;
  Index count_;
  SpotOf spot_of_;
  Extras extras_;
  // The rest is used only for running maxima.
  /// This rank's points, sorted by cluster, and the place of each of them in that list.
  SharedRows::Own own_;
  std::unordered_map<Index, Index> places_;
  ClusterEnds ends_;
  std::optional<Sampler> sampler_;
  DeviceArray<unsigned> tracked_;
  DeviceArray<int> clusters_;
  Kernel<MaximaArguments> kernel_;
  Reals samples_;
  Reals maxima_;
};

}  // namespace hugoniot::seismic
