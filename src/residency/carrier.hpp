#pragma once

#include "residency/home.hpp"
#include "residency/kept_pools.hpp"
#include "residency/schedule.hpp"
#include "residency/slot.hpp"

namespace hugoniot {

/// What is to be done to every part.
struct Job {
  Residency::Use use;
  Residency::Work work;
  /// A pool whose slabs the work may write, and whose rim others will read.
  std::optional<Pool> output{};
};

/// Takes a batch from its home to a device and back, in a queue of its own: gather, one upload, its
/// ghost cells, the work, the download. It scatters when it is next settled.
class Carrier {
 public:
  Carrier(const Station& station, const Home& home, std::unique_ptr<Queue> queue, std::string name,
          int count);
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;
  /// Its slot's memory must outlast it.
  ~Carrier();

  Slot& slot() { return slot_; }
  const Slot& slot() const { return slot_; }
  void assign(Slot::Place start, std::size_t bytes, Index most_patches);
  double temporary_bytes() const { return lane_.sweeper.most_bytes(); }

  void carry(const Batch& batch, const Job& job, std::string_view group);
  void carry(const Move& move, Pool state, const Home::Place& place_of);

  /// Gives the patches that stay on the device their tables. Both must last.
  void keep(const Schedule::Kept& kept, const KeptPools& pools);
  /// Only their halos go up, and only their rim comes down.
  void carry_kept(const Job& job);

 private:
  struct Arrival {
    Clock* clock;
    std::span<const Layer> layers;
    void* messages;
  };

  const Mesh& mesh() const { return *home_[Pool::even].mesh; }
  DeviceTables put_tables(const Batch& batch);
  ByPool<Arrival> put_halos(const Batch& batch, PoolSet pools);
  ByPool<Slot::Place> put_pools(const Batch& batch, const Job& job);
  bool goes_directly(const Batch& batch, Pool pool) const;
  Slot::Place put_pool(const Batch& batch, Pool pool, std::size_t room);
  void fetch_pool(const Batch& batch, Pool pool, Slot::Place place);
  Part load(const Batch& batch, const Job& job, std::string_view group,
            ByPool<Slot::Place>& places);
  Part part_of(const Batch& batch, const DeviceTables& tables, std::string_view group) const;
  void fill_ghosts(Part part, PoolSet pools, const ByPool<Arrival>& arrivals) const;
  void tidy_slot(const Part& part, const Job& job) const;

  const Home& home_;
  std::unique_ptr<Queue> queue_;
  Lane lane_;
  Slot slot_;
  const Schedule::Kept* kept_ = nullptr;
  DeviceTables kept_tables_;
  const KeptPools* kept_pools_ = nullptr;
};

}  // namespace hugoniot
