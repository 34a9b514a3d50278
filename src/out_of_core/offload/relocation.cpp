#include "out_of_core/offload/relocation.hpp"

namespace hugoniot {
namespace {

/// Copies consecutive blocks to their places, and merges the copies whose places are consecutive.
void download(Queue& queue, const char* blocks, Index block_bytes,
              std::span<const Transfer> transfers, const auto& place_of) {
  for (Index first = 0, count = 1; first < std::ssize(transfers); first += count) {
    char* place = place_of(transfers[first]);
    count = 1;
    while (first + count < std::ssize(transfers) &&
           place_of(transfers[first + count]) == place + count * block_bytes) {
      ++count;
    }
    queue.copy(place, blocks + first * block_bytes, count * block_bytes);
  }
  queue.finish();
}

}  // namespace

Relocation::Relocation(const Workspace& workspace, HostState& host_state, Pipeline& pipeline,
                       const Adaptation& regrid, const Schedule& before, const Schedule& after,
                       double room)
    : workspace_(workspace),
      host_state_(host_state),
      pipeline_(pipeline),
      room_(room),
      kept_before_(before.kept_count()),
      kept_after_(after.kept_count()),
      size_after_(after.kept_size()) {
  share_out(regrid.transfers);
  plan_moves(after.queues);
  if (has_room_to_stay(before.kept_size())) return;
  departing_.insert(departing_.end(), staying_.begin(), staying_.end());
  staying_.clear();
}

void Relocation::share_out(const std::vector<Transfer>& transfers) {
  const int family = 1 << workspace_.spec().domain.dim;
  for (const Transfer& transfer : transfers) {
    const bool is_from_kept = transfer.source + (transfer.change < 0 ? family : 1) <= kept_before_;
    const bool stays = !transfer.leaves_rank && transfer.block < kept_after_;
    (!is_from_kept ? on_host_ : stays ? staying_ : departing_).push_back(transfer);
  }
}

void Relocation::plan_moves(int queues) {
  BatchCutter cutter(workspace_.spec(), workspace_.mesh());
  moves_ =
      cutter.cut_moves(on_host_, preferred_buffer_bytes(workspace_.spec().compute, room_, queues));
  for (const Move& move : moves_) {
    buffer_bytes_ = std::max(buffer_bytes_, round_up(cutter.buffer_bytes(move), Batch::alignment));
  }
  queues_ = static_cast<double>(queues * buffer_bytes_) <= room_ ? queues : 1;
}

/// Whether the new kept state fits on the device beside the old one, and then beside the moves.
bool Relocation::has_room_to_stay(PoolSize size_before) const {
  const ArrayList& arrays = workspace_.arrays();
  const auto of_state = [&](PoolSize size) -> std::size_t {
    return arrays.bytes(arrays.of_state(state_after(0)), size);
  };
  const std::size_t of_pools = size_before == size_after_
                                   ? pipeline_.kept_pools().bytes()
                                   : of_state(size_before) + of_state(size_after_);
  const std::size_t most =
      std::max(pipeline_.arena_bytes() + of_pools, buffers_bytes() + of_state(size_after_));
  return static_cast<double>(most) <= room_;
}

/// Returns the first kept patch of a family that is only partly kept, and so is coarsened on the
/// host's side. Without such a family, returns the number of kept patches.
Index Relocation::first_straddler() const {
  return on_host_.empty() ? kept_before_ : on_host_.front().source;
}

char* Relocation::kept_block(Pool pool, Index number) const {
  return pipeline_.kept_pools().view({}).block(pool, number);
}

void Relocation::make_patches(const Adaptation& regrid, Pool state) {
  KeptPools& pools = pipeline_.kept_pools();
  const Index first = first_straddler();
  for (const Pool pool : workspace_.arrays().of_state(state)) {
    workspace_.queue().copy(host_state_.block(pool, first), kept_block(pool, first),
                            workspace_.arrays().bytes(pool, {kept_before_ - first, 0}));
  }
  workspace_.queue().finish();
  host_state_.set_ghosts({state, workspace_.spec().scheme.transfer_ghost_width, 0},
                         {.time = workspace_.read_clock().time});
  host_state_.migrate(regrid, on_host_, state, [&](const HostState::Place& place_of) {
    if (kept_before_ > 0) make_from_kept(state, place_of);
    pools.trim(size_after_);
    if (static_cast<double>(pools.bytes() + buffers_bytes()) > room_) {
      pools.trim({}, staying_.empty() ? PoolSet{} : PoolSet::whole(state));
    }
    pipeline_.arrange(queues_, buffer_bytes_, room_);
    for (const Move& move : moves_) pipeline_.next().run(move, state, place_of);
    pipeline_.drain();
  });
}

void Relocation::make_from_kept(Pool state, const HostState::Place& place_of) {
  KeptPools& pools = pipeline_.kept_pools();
  const auto work = [&](const Part& part) {
    make_departing(part, state, place_of);
    if (staying_.empty()) return;
    pools.trim(size_after_, PoolSet::whole(state));
    for (const Pool pool : workspace_.arrays().of_state(state)) {
      pools.fit(other_state(pool), size_after_);
    }
    make_in_spare(part, state, staying_);
  };
  pipeline_.kept_runner().run_kept({{.reads_around = {state}}, work});
  pipeline_.drain();
  pools.take_successor(state);
}

/// Makes the departing patches in the state's other copy, as many at a time as surely fit there,
/// and downloads them.
void Relocation::make_departing(const Part& part, Pool state,
                                const HostState::Place& place_of) const {
  for (std::span<const Transfer> rest = departing_; !rest.empty();) {
    const auto piece = rest.first(std::min<std::size_t>(rest.size(), kept_before_));
    std::vector<Transfer> to_spare(piece.begin(), piece.end());
    for (int block = 0; Transfer & each : to_spare) {
      each.block = block++;
      each.leaves_rank = false;
    }
    make_in_spare(part, state, to_spare);
    for (const Pool pool : workspace_.arrays().of_state(state)) {
      download(part.queue(), kept_block(other_state(pool), 0),
               workspace_.arrays().block_bytes(pool), piece,
               [&](const Transfer& transfer) { return place_of(transfer, pool); });
    }
    rest = rest.subspan(piece.size());
  }
}

void Relocation::make_in_spare(const Part& part, Pool state,
                               const std::vector<Transfer>& transfers) const {
  DeviceArray<Transfer>& on_device = pipeline_.kept_transfers();
  on_device.assign(part.queue(), transfers);
  part.kernel_queue.make_patches(part, on_device.span(), state,
                                 pipeline_.kept_pools().view({}).successor(state));
}

void Relocation::fill_kept(Pool state) const {
  const auto upload = [&](Index first, Index end) {
    for (const Pool pool : workspace_.arrays().of_state(state)) {
      workspace_.queue().copy(kept_block(pool, first), host_state_.block(pool, first),
                              workspace_.arrays().bytes(pool, {end - first, 0}));
    }
  };
  const Index first_staying = staying_.empty() ? 0 : staying_.front().block;
  upload(0, first_staying);
  upload(first_staying + std::ssize(staying_), kept_after_);
  workspace_.queue().finish();
}

BatchBuffer::Counts Relocation::counts() const {
  const Index bytes = workspace_.mesh().record_bytes();
  return {(kept_after_ - std::ssize(staying_)) * bytes,
          (kept_before_ - first_straddler() + std::ssize(departing_)) * bytes};
}

}  // namespace hugoniot
