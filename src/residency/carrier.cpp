#include "residency/carrier.hpp"

namespace hugoniot {
namespace {

/// Calls `copy(at_home, offset_in_batch, bytes)` for each run of the batch's patches.
void for_runs(const Batch& batch, const HostPool& pool, const auto& copy) {
  for (Index at = 0; const auto& [first, count] : batch.runs) {
    copy(pool.block(first), at, count * pool.block_bytes());
    at += count * pool.block_bytes();
  }
}

}  // namespace

Carrier::Carrier(const Station& station, const Home& home, std::unique_ptr<Queue> queue,
                 std::string name, int count)
    : home_(home),
      queue_(std::move(queue)),
      lane_(station, *queue_, std::move(name), count),
      slot_(lane_, home.threads()) {}

Carrier::~Carrier() {
  try {
    queue_->finish();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the run is failing already
  }
}

void Carrier::assign(Slot::Place start, std::size_t bytes, Index most_patches) {
  slot_.assign(start, bytes);
  if (most_patches > 0) lane_.sweeper.fit(most_patches);
}

DeviceTables Carrier::put_tables(const Batch& batch) {
  const Tables& tables = batch.tables;
  const auto put = [this](const auto& values) { return slot_.put(std::span(values)); };
  const std::span<const Patch> patches = put(tables.patches);
  return {patches,
          patches,
          {},
          put(tables.slabs),
          put(tables.diagonals),
          put(tables.strips),
          put(tables.jumps),
          put(batch.deposits)};
}

ByPool<Carrier::Arrival> Carrier::put_halos(const Batch& batch, PoolSet pools) {
  ByPool<Arrival> arrivals{};
  for (const Pool pool : all_pools) {
    if (!pools.has(pool)) continue;
    const Home::Ghosts& ghosts = home_.ghosts(pool);
    const Halo& halo = batch.tables.halos[ghosts.width - 1];
    Arrival& arrival = arrivals[pool];
    arrival.clock = const_cast<Clock*>(slot_.put(std::span(&ghosts.clock, 1)).data());
    arrival.layers = slot_.put(std::span(halo.received));
    const std::size_t bytes = halo.route.received_bytes();
    const Slot::Place messages = slot_.take(bytes, bytes);
    slot_.gathers().add_packing(home_[pool], halo.sent, messages.pinned);
    arrival.messages = messages.on_device;
  }
  return arrivals;
}

/// In such an order that a stage's upload has no gap: the pools without slabs, one with them, and
/// those that are only written.
ByPool<Slot::Place> Carrier::put_pools(const Batch& batch, const Job& job) {
  enum class Kind : unsigned char { absent, patches, with_slabs, blank };
  const auto kind_of = [&](Pool pool) {
    if (!job.use.loads(pool)) return job.use.writes.has(pool) ? Kind::blank : Kind::absent;
    return job.use.reads_around.has(pool) || pool == job.output ? Kind::with_slabs : Kind::patches;
  };
  ByPool<Slot::Place> places{};
  for (const Kind kind : {Kind::patches, Kind::with_slabs, Kind::blank}) {
    for (const Pool pool : all_pools) {
      if (kind_of(pool) != kind) continue;
      const Index bytes = home_[pool].block_bytes();
      const Index blocks = kind == Kind::patches ? batch.size() : batch.tables.blocks;
      places[pool] =
          kind == Kind::blank ? slot_.take(blocks * bytes) : put_pool(batch, pool, blocks * bytes);
    }
  }
  return places;
}

/// A long run gains less from sharing a transfer than it costs to copy it on the host.
bool Carrier::goes_directly(const Batch& batch, Pool pool) const {
  constexpr Index long_run = 256 << 10;
  return slot_.is_remote() && home_.is_pinned(pool) &&
         batch.size() * home_[pool].block_bytes() >= long_run * std::ssize(batch.runs);
}

Slot::Place Carrier::put_pool(const Batch& batch, Pool pool, std::size_t room) {
  const bool is_direct = goes_directly(batch, pool);
  const Slot::Place place =
      slot_.take(room, is_direct ? 0 : batch.size() * home_[pool].block_bytes());
  for_runs(batch, home_[pool], [&](char* at_home, Index at, Index bytes) {
    if (is_direct) return slot_.send_also({place.on_device + at, at_home}, bytes);
    slot_.gathers().add(place.pinned + at, at_home, bytes);
  });
  return place;
}

void Carrier::fetch_pool(const Batch& batch, Pool pool, Slot::Place place) {
  const bool is_direct = goes_directly(batch, pool);
  if (!is_direct) slot_.fetch(place, batch.size() * home_[pool].block_bytes());
  for_runs(batch, home_[pool], [&](char* at_home, Index at, Index bytes) {
    if (is_direct) return slot_.fetch({place.on_device + at, at_home}, bytes);
    slot_.scatters().add(at_home, place.pinned + at, bytes);
  });
}

Part Carrier::part_of(const Batch& batch, const DeviceTables& tables,
                      std::string_view group) const {
  return {lane_,  batch.tables,
          tables, lane_.station.context_for(mesh().grid(), tables.patches.data()),
          {},     group};
}

/// A slot holds what the batch before has left. Marks need clear slabs, and an output its fields.
void Carrier::tidy_slot(const Part& part, const Job& job) const {
  if (job.use.reads_around.has(Pool::marks)) {
    const Index cells = part.on_host.blocks * part.domain().patch_cells();
    queue_->clear(static_cast<char*>(part.pools[Pool::marks]) + part.cell_count(),
                  cells - part.cell_count());
  }
  if (!job.output || job.use.loads(*job.output) || mesh().stencil().format.fields == 0) return;
  const Pool source =
      *std::ranges::find_if(all_pools, [&](Pool pool) { return job.use.loads(pool); });
  queue_->copy(part.pools[*job.output], part.pools[source],
               part.patch_count() * mesh().block_bytes());
}

void Carrier::fill_ghosts(Part part, PoolSet pools, const ByPool<Arrival>& arrivals) const {
  for (const Pool pool : all_pools) {
    if (!pools.has(pool)) continue;
    const Profile::Span span = lane_.span("ghost cells");
    const Arrival& arrival = arrivals[pool];
    part.context.clock = arrival.clock;
    lane_.ghosts.unpack(part, ghosts_of(part, pool, home_.ghosts(pool).width), arrival.layers,
                        arrival.messages);
    if (pool == Pool::marks) continue;
    lane_.ghosts.fill_boundary(part, pool, 0);
    lane_.ghosts.fill_strips(part, pool, 0);
  }
}

Part Carrier::load(const Batch& batch, const Job& job, std::string_view group,
                   ByPool<Slot::Place>& places) {
  Part part = part_of(batch, put_tables(batch), group);
  const ByPool<Arrival> arrivals = put_halos(batch, job.use.reads_around);
  places = put_pools(batch, job);
  for (const Pool pool : all_pools) part.pools[pool] = places[pool].on_device;
  slot_.send();
  tidy_slot(part, job);
  fill_ghosts(part, job.use.reads_around, arrivals);
  return part;
}

void Carrier::carry(const Batch& batch, const Job& job, std::string_view group) {
  slot_.settle();
  ByPool<Slot::Place> places{};
  job.work(load(batch, job, group, places));
  for (const Pool pool : all_pools) {
    if (job.use.writes.has(pool)) fetch_pool(batch, pool, places[pool]);
  }
}

void Carrier::carry(const Move& move, Pool state, const Home::Place& place_of) {
  slot_.settle();
  const std::span<const Transfer> transfers = slot_.put(std::span(move.transfers));
  ByPool<Slot::Place> places{};
  const Part part = load(move.sources, {{.reads_around = {state}}, {}}, "", places);
  const Index bytes = mesh().block_bytes();
  const Slot::Place made = slot_.take(transfers.size() * bytes);
  lane_.make_patches(part, transfers, state, made.on_device);
  slot_.fetch(made, transfers.size() * bytes);
  for (Index block = 0; const Transfer& transfer : move.destinations) {
    slot_.scatters().add(place_of(transfer), made.pinned + block++ * bytes, bytes);
  }
}

void Carrier::keep(const Schedule::Kept& kept, const KeptPools& pools) {
  kept_ = &kept;
  kept_pools_ = &pools;
  kept_tables_ = put_tables(kept.batch);
  slot_.send();
  slot_.retain();
  slot_.settle();
}

void Carrier::carry_kept(const Job& job) {
  Part part = part_of(kept_->batch, kept_tables_, "kept");
  for (const Pool pool : all_pools) part.pools[pool] = (*kept_pools_)[pool];
  const ByPool<Arrival> arrivals = put_halos(kept_->batch, job.use.reads_around);
  const int width = job.output ? home_.ghosts(*job.output).width : 1;
  const std::span<const Layer> rim =
      std::span(kept_->rim[width - 1]).first(job.output ? kept_->rim[width - 1].size() : 0);
  const std::span<const Layer> on_device = slot_.put(rim);
  slot_.send();
  fill_ghosts(part, job.use.reads_around, arrivals);
  job.work(part);
  if (!job.output) return;
  const HostPool at_home = home_[*job.output];
  const Slot::Place messages = slot_.take(rim.size() * at_home.layer_bytes());
  lane_.ghosts.pack(part, ghosts_of(part, *job.output, width), on_device, messages.on_device);
  slot_.fetch(messages, rim.size() * at_home.layer_bytes());
  slot_.scatters().add_unpacking(at_home, rim, messages.pinned);
}

}  // namespace hugoniot
