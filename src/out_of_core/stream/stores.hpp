#pragma once

#include "out_of_core/stream/footprint.hpp"
#include "out_of_core/stream/store.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot::stream {

/// A rank's streamed pools, and what reads and writes them outside a pass.
class Stores {
 public:
  /// Makes those of the two states. Throws InputError.
  Stores(const Workspace& workspace, Device& host, const Subdomain& subdomain,
         StreamPlan::OnDisk on_disk, Index parcel_bytes);

  /// Those of a repair are made when they are first asked for.
  const Store& operator[](Pool pool);
  /// It is then zero.
  void discard(Pool pool) { stores_[pool].reset(); }
  /// Exchanges the two copies of an array.
  void swap(Pool pool) { std::swap(stores_[pool], stores_[other_state(pool)]); }

  /// Gives the halo the other ranks' patches. Collective.
  void exchange(Pool pool);

  // As `Executor` has them.
  void copy_out(Pool state, Index first, Index count, void* to);
  void copy_in(Pool state, Index first, Index count, const void* from);
  /// In the host's memory, until the next call.
  const char* patch(Pool pool, Index number);

 private:
  void make(Pool pool, bool is_of_repair);
  void for_parcels(Pool state, Index first, Index count, const auto& visit) const;

  const Workspace& workspace_;
  Device& host_;
  const Subdomain& subdomain_;
  StreamPlan::OnDisk on_disk_;
  Index parcel_blocks_;
  Memory outgoing_;
  Memory incoming_;
  ByPool<std::unique_ptr<Store>> stores_;
};

}  // namespace hugoniot::stream
