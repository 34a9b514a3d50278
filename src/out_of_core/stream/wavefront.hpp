#pragma once

#include "out_of_core/stream/footprint.hpp"
#include "out_of_core/stream/slab_tables.hpp"
#include "out_of_core/stream/transfer_pipeline.hpp"
#include "stepping/kernel_queue.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot::stream {

/// Takes slabs through the ring. The main queue computes one while the transfer pipeline brings the
/// next and takes the one before away; events keep each from what another still needs.
class Wavefront {
 public:
  /// The patches on the device, with endless extents and the main clock.
  struct Stop {
    const Slab& slab;
    const SlabTables& rows;
    Part live;
    /// Those of the slab's done ones that are the rank's own, if the trip asks for them.
    Part own;
  };

  struct Trip {
    std::vector<Slab> slabs;
    /// Null for a pool that is not loaded, or not stored.
    ByPool<const Store*> from{};
    ByPool<const Store*> to{};
    /// Whether the work is given the rank's own patches apart.
    bool lists_own = false;
    /// Whether a slab's fresh patches are loaded even if they are not its own.
    bool loads_halo = false;
    std::function<void(const Stop&)> work{};
  };

  Wavefront(const Workspace& workspace, const KernelQueue& kernel_queue, Device& host,
            const Footprint& footprint, const Subdomain& subdomain, Index parcel_bytes);

  /// Returns when all is back in its stores.
  void run(const Trip& trip);

  char* block(Pool pool, const Slab& slab, const Spot& at) const;
  StreamTraffic& traffic() { return pipeline_.traffic(); }

 private:
  /// That a slab's downloads are through.
  struct Departure {
    Index slab = none;
    std::shared_ptr<Event> event;
  };

  /// Tables in pinned memory, with their twin on the device.
  struct TableSet {
    Buffer pinned;
    Buffer on_device;
    Index used = 0;
    /// After the work that reads them.
    std::unique_ptr<Event> free;

    template <class T>
    std::span<const T> put(const std::vector<T>& values);
  };

  const ArrayList& arrays() const { return workspace_.arrays(); }
  void visit(const Trip& trip, Index number);
  void list_rows(const Trip& trip, const Slab& slab);
  Part part_of(const SlabTables& rows, TableSet& set) const;
  void await_room(const Slab& slab);
  void bring(const Trip& trip, const Slab& slab, TableSet& set);
  void send_diagonals(const Slab& slab, TableSet& set);
  void take_away(const Trip& trip, const Slab& slab);
  void note_departure(const Slab& slab, Index number);
  void for_stored(const Slab& slab, const PatchBox& box, const ByPool<const Store*>& stores,
                  bool with_halo, const auto& visit) const;
  void for_parked(const Slab& slab, const PatchBox& box, const auto& visit) const;

  const Workspace& workspace_;
  const KernelQueue& kernel_queue_;
  const Ring& ring_;
  const Subdomain& subdomain_;
  std::vector<Deposit> deposits_;
  SlabTables live_rows_;
  SlabTables own_rows_;
  PoolBuffers pools_;
  DeviceArray<Diagonals> diagonals_;
  std::vector<TableSet> table_sets_;
  /// For each of the lasting pools.
  std::vector<Store> parking_;
  /// Of the last slab that had each layer of the ring, and of the subdomain.
  std::vector<Departure> vacated_;
  std::vector<Departure> parked_;
  TransferPipeline pipeline_;
};

}  // namespace hugoniot::stream
