#pragma once

#include "out_of_core/stream/footprint.hpp"
#include "out_of_core/stream/slab_tables.hpp"
#include "out_of_core/stream/transfer_pipeline.hpp"
#include "stepping/kernel_queue.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot::stream {

/// Takes slabs through the ring. The main queue computes one slab while the transfer pipeline
/// uploads the next and downloads the previous one. Events protect the memory that is still in use.
class Wavefront {
 public:
  /// The patches on the device at one slab, as parts with unbounded extents and the main clock.
  struct Stop {
    const Slab& slab;
    const SlabTables& rows;
    Part live;
    /// The rank's own patches among `slab.done`, if the job sets `lists_own`.
    Part own;
  };

  struct Job {
    std::vector<Slab> slabs;
    /// The stores to load each pool from and to save it to. Null skips that transfer.
    ByPool<const Store*> from{};
    ByPool<const Store*> to{};
    /// Whether the work gets the rank's own patches as a separate part.
    bool lists_own = false;
    /// Whether a slab's fresh patches are loaded even if they are not the rank's own.
    bool loads_halo = false;
    std::function<void(const Stop&)> work{};
  };

  Wavefront(const Workspace& workspace, const KernelQueue& kernel_queue, Device& host,
            const Footprint& footprint, const Subdomain& subdomain, Index chunk_bytes);

  /// Runs a job, and returns when all results are in their stores.
  void run(const Job& job);

  char* block(Pool pool, const Slab& slab, const Spot& at) const;
  StreamTraffic& traffic() { return pipeline_.traffic(); }

 private:
  /// The event that marks the end of a slab's downloads.
  struct Departure {
    Index slab = none;
    std::shared_ptr<Event> event;
  };

  /// Tables in pinned memory, with their mirror on the device.
  struct TableSet {
    Buffer pinned;
    Buffer on_device;
    Index used = 0;
    /// The event that follows the work which reads the tables.
    std::unique_ptr<Event> free;

    template <class T>
    std::span<const T> put(const std::vector<T>& values);
  };

  const ArrayList& arrays() const { return workspace_.arrays(); }
  void visit(const Job& job, Index number);
  void list_rows(const Job& job, const Slab& slab);
  Part part_of(const SlabTables& rows, TableSet& set) const;
  void await_room(const Slab& slab);
  void bring(const Job& job, const Slab& slab, TableSet& set);
  void send_diagonals(const Slab& slab, TableSet& set);
  void take_away(const Job& job, const Slab& slab);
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
  /// For each lasting pool, the store of the rows that wait between two tiles.
  std::vector<Store> parking_;
  /// The departure of the last slab that used each layer of the ring, and of the subdomain.
  std::vector<Departure> vacated_;
  std::vector<Departure> parked_;
  TransferPipeline pipeline_;
};

}  // namespace hugoniot::stream
