#include "out_of_core/stream/wavefront.hpp"

#include "base/error.hpp"
#include "mesh/forest/location.hpp"
#include "subgrid/deposits.hpp"

namespace hugoniot::stream {
namespace {

std::vector<Deposit> deposits_in(const Subdomain& subdomain, const Case& spec, const Mesh& mesh) {
  return find_deposits(spec, mesh, [&](const CellCoordinates& cell) -> FoundCell {
    const int block = subdomain.find_block(spot_of_cell(spec.domain, cell));
    if (block == none) return {};
    return {{block, offset_in_patch(mesh, cell)}, 0, block};
  });
}

/// Merges stretches that are consecutive both in the store and on the device, and passes them on.
class Joiner {
 public:
  explicit Joiner(std::function<void(const Stretch&)> visit) : visit_(std::move(visit)) {}

  void add(const Stretch& next) {
    if (next.store == open_.store && next.first == open_.first + open_.count &&
        next.on_device == open_.on_device + open_.bytes()) {
      open_.count += next.count;
      return;
    }
    flush();
    open_ = next;
  }

  void flush() const {
    if (open_.count > 0) visit_(open_);
  }

 private:
  std::function<void(const Stretch&)> visit_;
  Stretch open_{};
};

}  // namespace

template <class T>
std::span<const T> Wavefront::TableSet::put(const std::vector<T>& values) {
  const Index at = used;
  used += round_up(std::ssize(values) * Index{sizeof(T)}, Footprint::table_alignment);
  if (used > static_cast<Index>(pinned.capacity())) fail("a slab's tables exceed their room");
  std::ranges::copy(values, reinterpret_cast<T*>(static_cast<char*>(pinned.data()) + at));
  return {reinterpret_cast<const T*>(static_cast<char*>(on_device.data()) + at), values.size()};
}

Wavefront::Wavefront(const Workspace& workspace, const KernelQueue& kernel_queue, Device& host,
                     const Footprint& footprint, const Subdomain& subdomain, Index chunk_bytes)
    : workspace_(workspace),
      kernel_queue_(kernel_queue),
      ring_(footprint.ring()),
      subdomain_(subdomain),
      deposits_(deposits_in(subdomain, workspace.spec(), workspace.mesh())),
      live_rows_(ring_, subdomain, deposits_),
      own_rows_(live_rows_),
      pools_(workspace.device(), workspace.arrays()),
      diagonals_(workspace.device(),
                 workspace.mesh().stencil().needs_diagonals() ? ring_.patch_blocks() : 0),
      pipeline_(workspace, host, chunk_bytes) {
  Device& device = workspace.device();
  for (const Pool pool : arrays().pools()) {
    pools_.fit(pool, ring_.pool_size());
    kernel_queue.queue.clear(pools_[pool].data(), pools_[pool].capacity());
  }
  for (const Pool pool : arrays().lasting_pools()) {
    parking_.emplace_back(host, device, footprint.parked_blocks(), arrays().block_bytes(pool));
  }
  for (int n = 0; n < Footprint::table_sets; ++n) {
    table_sets_.push_back({Buffer(device, Buffer::Place::pinned), Buffer(device), 0, nullptr});
    table_sets_.back().pinned.reserve(footprint.table_bytes());
    table_sets_.back().on_device.reserve(footprint.table_bytes());
  }
  kernel_queue.queue.finish();
}

char* Wavefront::block(Pool pool, const Slab& slab, const Spot& at) const {
  return static_cast<char*>(pools_[pool].data()) +
         ring_.block_of(slab, at) * arrays().block_bytes(pool);
}

void Wavefront::for_stored(const Slab& slab, const PatchBox& box,
                           const ByPool<const Store*>& stores, bool with_halo,
                           const auto& visit) const {
  Joiner joiner(visit);
  for (const Pool pool : arrays().pools()) {
    if (stores[pool] == nullptr) continue;
    box.for_each([&](const Spot& at) {
      if (with_halo ? subdomain_.block_at(at) == none : !subdomain_.is_own(at)) return;
      joiner.add({stores[pool], subdomain_.block_at(at), 1, block(pool, slab, at)});
    });
  }
  joiner.flush();
}

void Wavefront::for_parked(const Slab& slab, const PatchBox& box, const auto& visit) const {
  const Index count = box.layer(box.lower[streamed_axis]).count();
  const int bottom = subdomain_.bounds().all.lower[streamed_axis];
  Joiner joiner(visit);
  for (int pool = 0; pool < std::ssize(parking_) && count > 0; ++pool) {
    for (Spot at = box.lower; box.has(streamed_axis, at[2]); ++at[2]) {
      joiner.add({&parking_[pool], (at[2] - bottom) * count, count,
                  block(arrays().lasting_pools()[pool], slab, at)});
    }
  }
  joiner.flush();
}

void Wavefront::run(const Job& job) try {
  kernel_queue_.queue.finish();
  vacated_.assign(ring_.layers(), {});
  parked_.assign(subdomain_.bounds().all.size(streamed_axis), {});
  for (const Slab& slab : job.slabs) {
    for_stored(slab, slab.fresh, job.from, job.loads_halo,
               [this](const Stretch& stretch) { pipeline_.announce(stretch); });
  }
  for (Index number = 0; number < std::ssize(job.slabs); ++number) visit(job, number);
  const Profile::Span span = workspace_.profile().on_host("wait for a slab");
  pipeline_.finish();
  kernel_queue_.queue.finish();
} catch (...) {
  pipeline_.abandon();
  throw;
}

void Wavefront::visit(const Job& job, Index number) {
  const Slab& slab = job.slabs[number];
  TableSet& set = table_sets_[number % Footprint::table_sets];
  list_rows(job, slab);
  if (set.free) {
    const Profile::Span span = workspace_.profile().on_host("wait for a slab");
    set.free->wait();
  }
  set.used = 0;
  const Stop stop{slab, live_rows_, part_of(live_rows_, set), part_of(own_rows_, set)};
  await_room(slab);
  bring(job, slab, set);
  kernel_queue_.queue.wait_for(*pipeline_.up().record());
  job.work(stop);
  set.free = kernel_queue_.queue.record();
  pipeline_.down().wait_for(*set.free);
  take_away(job, slab);
  note_departure(slab, number);
}

void Wavefront::list_rows(const Job& job, const Slab& slab) {
  const int first_fresh = slab.fresh.lower[streamed_axis];
  if (first_fresh == slab.live.lower[streamed_axis]) live_rows_.clear();
  live_rows_.drop_below(slab.live.lower[streamed_axis]);
  if (job.loads_halo) {
    live_rows_.add(slab, slab.live.cut(streamed_axis, first_fresh, slab.live.upper[streamed_axis]),
                   SlabTables::Rows::all);
  }
  own_rows_.clear();
  if (job.lists_own) own_rows_.add(slab, slab.done, SlabTables::Rows::own);
}

Part Wavefront::part_of(const SlabTables& rows, TableSet& set) const {
  const std::span<const Patch> patches = set.put(rows.tables().patches);
  const DeviceTables tables{.patches = patches,
                            .rows = patches,
                            .skeleton = patches,
                            .slabs = set.put(rows.tables().slabs),
                            .diagonals = diagonals_.span(),
                            .deposits = set.put(rows.deposits())};
  return {kernel_queue_,
          rows.tables(),
          tables,
          workspace_.context_for(workspace_.mesh().grid(), patches.data()),
          pools_.view(ring_.pool_size()),
          ""};
}

void Wavefront::await_room(const Slab& slab) {
  const int bottom = subdomain_.bounds().all.lower[streamed_axis];
  const Departure* last = nullptr;
  const auto after = [&last](const Departure& departure) {
    if (departure.slab > (last != nullptr ? last->slab : none)) last = &departure;
  };
  for (int at = slab.fresh.lower[streamed_axis]; slab.fresh.has(streamed_axis, at); ++at) {
    after(vacated_[ring_.layer_of(slab, at)]);
    if (slab.unparked.count() > 0) after(parked_[at - bottom]);
  }
  if (last != nullptr) pipeline_.up().wait_for(*last->event);
}

void Wavefront::bring(const Job& job, const Slab& slab, TableSet& set) {
  const Profile::Span span = workspace_.profile().in_queue(pipeline_.up(), "up", "upload");
  const auto upload = [this](const Stretch& stretch) { pipeline_.upload(stretch); };
  pipeline_.up().copy(set.on_device.data(), set.pinned.data(), set.used);
  if (diagonals_.size() > 0) send_diagonals(slab, set);
  for_parked(slab, slab.unparked, upload);
  for_stored(slab, slab.fresh, job.from, job.loads_halo, upload);
}

/// Uploads the diagonals. Kernels index them by a patch's block, so they have their own ring.
void Wavefront::send_diagonals(const Slab& slab, TableSet& set) {
  auto* next = reinterpret_cast<Diagonals*>(static_cast<char*>(set.pinned.data()) + set.used);
  for (int layer = slab.fresh.lower[streamed_axis]; slab.fresh.has(streamed_axis, layer); ++layer) {
    const PatchBox box = slab.live.layer(layer);
    ring_.list_diagonals(subdomain_.bounds(), slab, layer, next);
    pipeline_.up().copy(diagonals_.data() + ring_.block_of(slab, box.lower), next,
                        box.count() * sizeof(Diagonals));
    next += box.count();
  }
}

void Wavefront::take_away(const Job& job, const Slab& slab) {
  const Profile::Span span = workspace_.profile().in_queue(pipeline_.down(), "down", "download");
  const auto download = [this](const Stretch& stretch) { pipeline_.download(stretch); };
  for_parked(slab, slab.parked, download);
  for_stored(slab, slab.done, job.to, false, download);
  pipeline_.dispatch();
}

void Wavefront::note_departure(const Slab& slab, Index number) {
  const Departure departure{number, pipeline_.down().record()};
  const int bottom = subdomain_.bounds().all.lower[streamed_axis];
  for (int at = slab.live.lower[streamed_axis]; slab.live.has(streamed_axis, at); ++at) {
    vacated_[ring_.layer_of(slab, at)] = parked_[at - bottom] = departure;
  }
}

}  // namespace hugoniot::stream
