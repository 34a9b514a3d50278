#pragma once

#include "out_of_core/stream/footprint.hpp"
#include "out_of_core/stream/store.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot::stream {

/// The stores of a rank's streamed pools, and the operations on them outside a pass.
class Stores {
 public:
  /// Makes the stores of the two states. Throws InputError.
  Stores(const Workspace& workspace, Device& host, const Subdomain& subdomain,
         StreamPlan::OnDisk on_disk, Index chunk_bytes);

  /// Returns a pool's store. The stores that only a repair needs are made on first use.
  const Store& operator[](Pool pool);
  /// Frees a pool's store, which is zero when it is next used.
  void discard(Pool pool) { stores_[pool].reset(); }
  /// Exchanges the two copies of an array.
  void swap(Pool pool) { std::swap(stores_[pool], stores_[other_state(pool)]); }

  /// Fills the halo with the other ranks' patches. Collective.
  void exchange(Pool pool);

  // These work like the `Executor` functions of the same names.
  void copy_out(Pool state, Index first, Index count, void* to);
  void copy_in(Pool state, Index first, Index count, const void* from);
  /// Returns a patch's block in the host's memory, which stays valid until the next call.
  const char* patch(Pool pool, Index number);

 private:
  void make(Pool pool, bool is_of_repair);
  void for_chunks(Pool state, Index first, Index count, const auto& visit) const;

  const Workspace& workspace_;
  Device& host_;
  const Subdomain& subdomain_;
  StreamPlan::OnDisk on_disk_;
  Index chunk_blocks_;
  Memory outgoing_;
  Memory incoming_;
  ByPool<std::unique_ptr<Store>> stores_;
};

}  // namespace hugoniot::stream
