#pragma once

#include "stepping/workspace.hpp"

namespace hugoniot {

/// The pools of the patches that stay on the device. Each has its own allocation with no slack, so
/// that a regrid can resize one pool while another still holds the state.
class KeptPools {
 public:
  explicit KeptPools(const Workspace& workspace) : workspace_(workspace) {}

  /// Returns a view for tables that use that many blocks of each pool.
  Pools view(PoolSize used) const;
  std::size_t bytes() const;

  /// Resizes a pool. Only a pool that already has that size keeps its contents.
  void fit(Pool pool, PoolSize size);
  void fit(PoolSize size);

  /// Frees the pools of any other size, except those in `spared`.
  void trim(PoolSize size, PoolSet spared = {});
  /// Swaps the state's pools with those that `Pools::successor` names.
  void take_successor(Pool state);

 private:
  struct Held {
    Memory memory;
    PoolSize size;
  };

  const ArrayList& arrays() const { return workspace_.arrays(); }

  const Workspace& workspace_;
  ByPool<Held> pools_;
};

}  // namespace hugoniot
