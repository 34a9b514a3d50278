#pragma once

#include "mesh/adaptation.hpp"
#include "schemes/workspace.hpp"

namespace hugoniot {

/// The device's part of a regrid. Only a word for each patch comes to the host.
class Regridder {
 public:
  Regridder(const Workspace& workspace, const Refinement& rule);

  void forget_wishes();
  /// Adds the wishes of a state, whose slabs must be filled. Collective.
  void collect_wishes(const void* pool, double time) const;
  /// Adds the wish for cells that hit the shape of an addition.
  void seek_shape(int addition) const;
  /// Adds the wish for cells that see what lies between the centres in the initial values.
  void seek_features() const;
  /// Adds the wish for cells that see the edges of empty regions between the centres.
  void seek_edges(const void* pool) const;
  std::vector<Bits> wishes() const;

  /// Fills the patches of the next mesh, and reports their rate to the clock. The workspace must
  /// still have the old mesh. Collective.
  void transfer(const Adaptation& plan, const void* old_pool, void* new_pool);

 private:
  using Sought = SeekArguments::Sought;

  void seek(Sought sought, int addition, double evaluations, const void* pool = nullptr) const;
  WishArguments arguments(const void* pool, double time) const;

  const Workspace& workspace_;
  const Refinement& rule_;
  Kernel<WishArguments> find_magnitude_;
  Kernel<WishArguments> collect_wishes_;
  Kernel<TransferArguments> transfer_;
  DeviceArray<double> magnitude_;
  DeviceArray<Bits> wishes_;
  DeviceArray<Transfer> transfers_;
};

}  // namespace hugoniot
