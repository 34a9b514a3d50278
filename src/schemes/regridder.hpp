#pragma once

#include "schemes/workspace.hpp"

namespace hugoniot {

/// Finds what the cells wish of a regrid. Only a word for each patch comes to the host.
class Regridder {
 public:
  Regridder(const Workspace& workspace, const Refinement& rule);

  void forget_wishes();
  /// Adds the wishes of a state, whose slabs must be filled. Collective.
  void collect_wishes(Pool pool, double time) const;
  /// Adds the wish for cells that hit the shape of an addition.
  void seek_shape(int addition) const;
  /// Adds the wish for cells that see what lies between the centres in the initial values.
  void seek_features() const;
  /// Adds the wish for cells that see the edges of empty regions between the centres.
  void seek_edges(Pool pool) const;
  std::vector<Bits> wishes() const;

 private:
  using Sought = SeekArguments::Sought;

  void seek(Sought sought, int addition, double evaluations, std::optional<Pool> read = {}) const;
  WishArguments arguments(const Part& part, Pool pool, double time) const;

  const Workspace& workspace_;
  const Refinement& rule_;
  Kernel<WishArguments> find_magnitude_;
  Kernel<WishArguments> collect_wishes_;
  DeviceArray<double> magnitude_;
  DeviceArray<Bits> wishes_;
};

}  // namespace hugoniot
