#pragma once

#include "stepping/workspace.hpp"

namespace hugoniot {

/// The pools of the patches that stay on the device. Each has memory of its own and no slack, so
/// that a regrid can give one its next size while another still holds the state.
class KeptPools {
 public:
  explicit KeptPools(const Workspace& workspace) : workspace_(workspace) {}

  /// For tables that take that much of them.
  Pools view(PoolSize used) const;
  std::size_t bytes() const;

  /// Only a pool that already has that size keeps its contents.
  void fit(Pool pool, PoolSize size);
  void fit(PoolSize size);

  /// Frees those of another size, unless they are spared.
  void trim(PoolSize size, PoolSet spared = {});
  /// Gives the state the pools that `Pools::successor` names.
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
