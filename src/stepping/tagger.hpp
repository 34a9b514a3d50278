#pragma once

#include "case/bounds.hpp"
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
  /// Tags the patches in which finer cells would hit the shape of an addition.
  void seek_shape(int addition) const;
  /// Tags the patches whose initial values have features between the cell centres.
  void seek_features() const;
  /// Tags the patches that have an edge of an empty region between the cell centres.
  void seek_edges(Pool pool) const;
  /// Returns the tags, adding the patches that the rule's region touches between cell centres.
  std::vector<Bits> tags(double time);

 private:
  using Sought = SeekArguments::Sought;

  void seek(Sought sought, int addition, double evaluations, std::optional<Pool> read = {}) const;
  TagArguments arguments(const Part& part, Pool pool, double time) const;
  Region reach_of(const Patch& patch, double time) const;

  const Workspace& workspace_;
  const Refinement& rule_;
  Kernel<TagArguments> find_magnitude_;
  Kernel<TagArguments> collect_tags_;
  DeviceArray<double> magnitude_;
  DeviceArray<Bits> tags_;
  std::optional<Bounds> region_;
};

}  // namespace hugoniot
