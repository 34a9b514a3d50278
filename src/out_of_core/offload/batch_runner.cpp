#include "out_of_core/offload/batch_runner.hpp"

namespace hugoniot {

/// Calls `copy(on_host, offset_in_batch, bytes)` for each run of the batch's patches.
void BatchRunner::for_runs(const Batch& batch, Pool pool, const auto& copy) const {
  for (Index at = 0; const auto& [first, count] : batch.runs) {
    copy(host_state_.block(pool, first), at, count * arrays().block_bytes(pool));
    at += count * arrays().block_bytes(pool);
  }
}

BatchRunner::BatchRunner(const Runtime& runtime, const HostState& host_state,
                         std::unique_ptr<Queue> queue, std::string name, int count)
    : host_state_(host_state),
      queue_(std::move(queue)),
      kernel_queue_(runtime, *queue_, std::move(name), count),
      buffer_(kernel_queue_, host_state.threads()) {}

BatchRunner::~BatchRunner() {
  try {
    queue_->finish();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the run is failing already
  }
}

void BatchRunner::assign(BatchBuffer::Place start, std::size_t bytes, Index most_patches) {
  buffer_.assign(start, bytes);
  if (most_patches > 0) kernel_queue_.of_method->fit(most_patches);
}

DeviceTables BatchRunner::put_tables(const Batch& batch) {
  const Tables& tables = batch.tables;
  const auto put = [this](const auto& values) { return buffer_.put(std::span(values)); };
  const std::span<const Patch> patches = put(tables.patches);
  return {patches,
          patches,
          patches,
          {},
          put(tables.by_level),
          put(tables.slabs),
          put(tables.diagonals),
          put(tables.strips),
          put(tables.jumps),
          put(batch.deposits),
          put(tables.surroundings),
          put(tables.restrictions)};
}

ByPool<BatchRunner::Arrival> BatchRunner::put_halos(const Batch& batch, const Access& access) {
  ByPool<Arrival> arrivals{};
  for (const Pool pool : arrays().pools()) {
    if (!access.reads_around.has(pool)) continue;
    const HostState::Ghosts& ghosts = host_state_.ghosts(pool, access.level);
    const Halo& halo = batch.tables.halos[ghosts.request.width - 1];
    Arrival& arrival = arrivals[pool];
    arrival.clock = const_cast<Clock*>(buffer_.put(std::span(&ghosts.clock, 1)).data());
    arrival.layers = buffer_.put(std::span(halo.received));
    const std::size_t bytes = halo.route.received_bytes();
    const BatchBuffer::Place messages = buffer_.take(bytes, bytes);
    buffer_.gathers().add_packing(host_state_[pool], halo.sent, messages.pinned);
    arrival.messages = messages.on_device;
  }
  return arrivals;
}

/// Places the pools so that a stage's upload has no gap: first those without slabs, then one with
/// slabs, and last those that are only written.
ByPool<BatchBuffer::Place> BatchRunner::put_pools(const Batch& batch, const Job& job) {
  enum class Kind : unsigned char { absent, patches, with_slabs, blank };
  const auto kind_of = [&](Pool pool) {
    if (!job.access.loads(pool)) return job.access.writes.has(pool) ? Kind::blank : Kind::absent;
    return job.access.reads_around.has(pool) || std::ranges::count(job.outputs, pool) > 0
               ? Kind::with_slabs
               : Kind::patches;
  };
  ByPool<BatchBuffer::Place> places{};
  for (const Kind kind : {Kind::patches, Kind::with_slabs, Kind::blank}) {
    for (const Pool pool : arrays().pools()) {
      if (kind_of(pool) != kind) continue;
      const Index bytes = arrays().bytes(
          pool, kind == Kind::patches ? PoolSize{batch.size(), 0} : batch.tables.pool_size());
      places[pool] = kind == Kind::blank ? buffer_.take(bytes) : put_pool(batch, pool, bytes);
    }
  }
  return places;
}

/// Whether to transfer the pool without staging. For long runs of patches, the copy on the host
/// costs more than a shared transfer saves.
bool BatchRunner::goes_directly(const Batch& batch, Pool pool) const {
  constexpr Index long_run = 256 << 10;
  return buffer_.is_remote() && host_state_.is_pinned(pool) &&
         batch.size() * arrays().block_bytes(pool) >= long_run * std::ssize(batch.runs);
}

BatchBuffer::Place BatchRunner::put_pool(const Batch& batch, Pool pool, std::size_t room) {
  const bool is_direct = goes_directly(batch, pool);
  const BatchBuffer::Place place =
      buffer_.take(room, is_direct ? 0 : batch.size() * arrays().block_bytes(pool));
  for_runs(batch, pool, [&](char* on_host, Index at, Index bytes) {
    if (is_direct) return buffer_.send_also({place.on_device + at, on_host}, bytes);
    buffer_.gathers().add(place.pinned + at, on_host, bytes);
  });
  return place;
}

void BatchRunner::fetch_pool(const Batch& batch, Pool pool, BatchBuffer::Place place) {
  const bool is_direct = goes_directly(batch, pool);
  if (!is_direct) buffer_.fetch(place, batch.size() * arrays().block_bytes(pool));
  for_runs(batch, pool, [&](char* on_host, Index at, Index bytes) {
    if (is_direct) return buffer_.fetch({place.on_device + at, on_host}, bytes);
    buffer_.scatters().add(on_host, place.pinned + at, bytes);
  });
}

Part BatchRunner::part_of(const Batch& batch, const DeviceTables& tables,
                          std::string_view group) const {
  return {kernel_queue_,
          batch.tables,
          tables,
          kernel_queue_.runtime.context_for(mesh().grid(), tables.patches.data()),
          {&arrays(), batch.tables.pool_size()},
          group};
}

/// Clears the marks' slabs, which hold the last batch's data and are never written at a boundary.
void BatchRunner::clear_slabs_of_marks(const Part& part) const {
  queue_->clear(part.pools.block(marks_pool, part.patch_count()),
                arrays().bytes(marks_pool, {0, part.pools.size.slabs}));
}

void BatchRunner::fill_ghosts(Part part, const Access& access,
                              const ByPool<Arrival>& arrivals) const {
  for (const Pool pool : arrays().pools()) {
    if (!access.reads_around.has(pool)) continue;
    const Profile::Span span = kernel_queue_.span("ghost cells");
    const Arrival& arrival = arrivals[pool];
    part.context.clock = arrival.clock;
    const GhostRequest& request = host_state_.ghosts(pool, access.level).request;
    kernel_queue_.ghosts.unpack(part, ghosts_of(part, pool, request.width), arrival.layers,
                                arrival.messages);
    kernel_queue_.ghosts.fill_boundary(part, request);
    kernel_queue_.ghosts.fill_strips(part, request);
  }
}

Part BatchRunner::load(const Batch& batch, const Job& job, std::string_view group,
                       ByPool<BatchBuffer::Place>& places) {
  Part part = part_of(batch, put_tables(batch), group);
  const ByPool<Arrival> arrivals = put_halos(batch, job.access);
  places = put_pools(batch, job);
  for (const Pool pool : arrays().pools()) part.pools.data[pool] = places[pool].on_device;
  buffer_.send();
  if (job.access.reads_around.has(marks_pool)) clear_slabs_of_marks(part);
  fill_ghosts(part.on_level(job.access.level), job.access, arrivals);
  return part.on_level(job.access.level);
}

void BatchRunner::run(const Batch& batch, const Job& job, std::string_view group) {
  buffer_.settle();
  ByPool<BatchBuffer::Place> places{};
  job.work(load(batch, job, group, places));
  for (const Pool pool : arrays().pools()) {
    if (job.access.writes.has(pool)) fetch_pool(batch, pool, places[pool]);
  }
}

void BatchRunner::run(const Move& move, Pool state, const HostState::Place& place_of) {
  buffer_.settle();
  const std::span<const Transfer> transfers = buffer_.put(std::span(move.transfers));
  ByPool<BatchBuffer::Place> places{};
  const Part part = load(move.sources, {{PoolSet::whole(state), {state}}, {}}, "", places);
  const Index bytes = mesh().record_bytes();
  const BatchBuffer::Place made = buffer_.take(transfers.size() * bytes);
  kernel_queue_.make_patches(part, transfers, state, {}, made.on_device);
  buffer_.fetch(made, transfers.size() * bytes);
  for (const Pool pool : arrays().of_state(state)) {
    const char* block = made.pinned + arrays().offset_in_record(pool);
    for (const Transfer& transfer : move.destinations) {
      buffer_.scatters().add(place_of(transfer, pool), block, arrays().block_bytes(pool));
      block += bytes;
    }
  }
}

void BatchRunner::keep(const Schedule::Kept& kept, const KeptPools& pools) {
  kept_ = &kept;
  kept_pools_ = &pools;
  kept_tables_ = put_tables(kept.batch);
  buffer_.send();
  buffer_.retain();
  buffer_.settle();
}

void BatchRunner::run_kept(const Job& job) {
  Part part = part_of(kept_->batch, kept_tables_, "kept");
  part.pools = kept_pools_->view(part.pools.size);
  const ByPool<Arrival> arrivals = put_halos(kept_->batch, job.access);
  const auto width_of = [&](Pool pool) {
    return host_state_.ghosts(pool, job.access.level).request.width;
  };
  ByPool<std::span<const Layer>> on_device{};
  for (const Pool pool : job.outputs) {
    on_device[pool] = buffer_.put(std::span(kept_->rim[width_of(pool) - 1]));
  }
  buffer_.send();
  fill_ghosts(part.on_level(job.access.level), job.access, arrivals);
  job.work(part.on_level(job.access.level));
  for (const Pool pool : job.outputs) {
    const std::span<const Layer> rim = kept_->rim[width_of(pool) - 1];
    const HostPool on_host = host_state_[pool];
    const BatchBuffer::Place messages = buffer_.take(rim.size() * on_host.layer_bytes());
    kernel_queue_.ghosts.pack(part, ghosts_of(part, pool, width_of(pool)), on_device[pool],
                              messages.on_device);
    buffer_.fetch(messages, rim.size() * on_host.layer_bytes());
    buffer_.scatters().add_unpacking(on_host, rim, messages.pinned);
  }
}

}  // namespace hugoniot
