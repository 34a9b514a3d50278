#pragma once

#include <unordered_map>

#include "case/zones.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// Collects the refinement tags of a rank's patches. Only a word for each patch comes to the host.
class Tagger {
 public:
  Tagger(const Workspace& workspace, const Refinement& rule);

  void forget_tags();
  /// Adds the tags of a state, whose slabs must be filled. Collective.
  void collect_tags(Pool pool, double time) const;
  /// Adds the tags of one level within a cycle. `find_magnitude` must have run.
  void collect_tags(const LevelState& state, double time) const;
  /// Finds the size of the refinement variable, against which ripples are measured. Collective.
  void find_magnitude(Pool pool) const;

  // These search between the cell centres, the last two in the patches from some level on.
  /// Tags the patches in which finer cells would hit the shape of an addition.
  void seek_shape(int addition) const;
  /// Tags the patches whose initial values have features.
  void seek_features(int lowest_level) const;
  /// Tags the patches that have an edge of an empty region.
  void seek_edges(Pool pool, int lowest_level) const;

  struct Findings {
    std::vector<Bits> tags;
    /// The most cells that a wave of this rank crosses along one axis in a unit of time.
    double crossing_rate;
  };

  /// Returns the tags, adding the patches that the rule's region touches between cell centres.
  Findings findings(double time);
  void move_balls(std::vector<Ball> balls) { balls_ = std::move(balls); }
  /// Returns the levels that the zones and the balls leave to each patch at those times. It is
  /// empty if there are neither.
  std::vector<LevelRange> level_ranges(Range times);

  bool has_timed_zones() const { return zones_.depend_on_time(); }
  /// Returns a very short interval with the first time in the range at which a zone begins to ask
  /// for two levels more than some patch has. Collective.
  std::optional<Range> abrupt_start(Range times);

 private:
  using Sought = SeekArguments::Sought;

  /// Hashes a leaf, for what is known of the places where the criteria stand still.
  struct LeafHash {
    std::size_t operator()(const Leaf& leaf) const;
  };
  template <class T>
  using ByLeaf = std::unordered_map<Leaf, T, LeafHash>;

  void seek(SeekArguments arguments, double evaluations, std::optional<Pool> read = {}) const;
  TagArguments arguments(const Part& part, Pool pool, double time) const;
  bool region_touches(const Leaf& leaf, double time);
  template <class T>
  T recall(ByLeaf<T>& known, const Leaf& leaf, const auto& find) const;

  const Workspace& workspace_;
  const Refinement& rule_;
  Kernel<TagArguments> find_magnitude_;
  Kernel<TagArguments> collect_tags_;
  DeviceArray<double> magnitude_;
  /// The tags, followed by the bits of the crossing rate, so that one download brings both.
  DeviceArray<Bits> tags_;
  std::optional<PlaceCondition> region_;
  Zones zones_;
  std::vector<PlaceCondition> sources_;
  std::vector<Ball> balls_;
  ByLeaf<bool> in_region_;
  ByLeaf<LevelRange> ranges_;
};

}  // namespace hugoniot
