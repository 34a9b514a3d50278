#include "out_of_core/stream/stores.hpp"

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"

namespace hugoniot::stream {
namespace {

/// Calls `visit(first, count, in_chunk)` for each run of consecutive blocks.
void for_block_runs(const Store& store, std::span<const int> blocks, const Memory& chunk,
                    const auto& visit) {
  for (Index at = 0, count = 1; at < std::ssize(blocks); at += count) {
    count = 1;
    while (at + count < std::ssize(blocks) && blocks[at + count] == blocks[at] + count) ++count;
    visit(blocks[at], count, static_cast<char*>(chunk.get()) + at * store.block_bytes());
  }
}

void read_blocks(const Store& store, std::span<const int> blocks, const Memory& chunk) {
  for_block_runs(store, blocks, chunk,
                 [&](Index first, Index count, char* to) { store.read(first, count, to); });
}

void write_blocks(const Store& store, std::span<const int> blocks, const Memory& chunk) {
  for_block_runs(store, blocks, chunk,
                 [&](Index first, Index count, char* from) { store.write(first, count, from); });
}

std::span<const int> piece_of(const std::vector<int>& blocks, Index first, Index most) {
  const auto rest = std::span(blocks).subspan(std::min<std::size_t>(first, blocks.size()));
  return rest.first(std::min<std::size_t>(most, rest.size()));
}

}  // namespace

Stores::Stores(const Workspace& workspace, Device& host, const Subdomain& subdomain,
               StreamPlan::OnDisk on_disk, Index chunk_bytes)
    : workspace_(workspace),
      host_(host),
      subdomain_(subdomain),
      on_disk_(on_disk),
      chunk_blocks_(chunk_bytes / workspace.mesh().record_bytes()),
      outgoing_(host.allocate(chunk_bytes)),
      incoming_(host.allocate(chunk_bytes)) {
  for (const Pool pool : workspace.arrays().lasting_pools()) {
    if (pool.copy < spare_pool(0).copy) make(pool, false);
  }
}

const Store& Stores::operator[](Pool pool) try {
  if (!stores_[pool]) make(pool, true);
  return *stores_[pool];
} catch (const InputError& error) {
  fail("a step needs repair, but {}", error.what());
}

void Stores::make(Pool pool, bool is_of_repair) {
  using enum StreamPlan::OnDisk;
  const Index bytes = workspace_.arrays().block_bytes(pool);
  stores_[pool] =
      on_disk_ == all || (on_disk_ == repair_pools && is_of_repair)
          ? std::make_unique<Store>(workspace_.spec().compute.scratch, subdomain_.blocks(), bytes)
          : std::make_unique<Store>(host_, workspace_.device(), subdomain_.blocks(), bytes);
}

void Stores::exchange(Pool pool) {
  const Store& store = (*this)[pool];
  Traffic& traffic = workspace_.traffic();
  const Profile::Span span = workspace_.profile().on_host("wait for messages");
  const ScopeTimer timer(traffic.seconds);
  for (const Subdomain::HaloExchange& halo : subdomain_.halo_exchanges()) {
    const Index most = std::max(std::ssize(halo.sent), std::ssize(halo.received));
    for (Index first = 0; first < most; first += chunk_blocks_) {
      const std::span<const int> sent = piece_of(halo.sent, first, chunk_blocks_);
      const std::span<const int> received = piece_of(halo.received, first, chunk_blocks_);
      const auto bytes = [&](auto of) { return static_cast<int>(of.size() * store.block_bytes()); };
      read_blocks(store, sent, outgoing_);
      MPI_Sendrecv(outgoing_.get(), bytes(sent), MPI_BYTE,
                   sent.empty() ? MPI_PROC_NULL : halo.receiver, 0, incoming_.get(),
                   bytes(received), MPI_BYTE, received.empty() ? MPI_PROC_NULL : halo.sender, 0,
                   mpi::world(), MPI_STATUS_IGNORE);
      write_blocks(store, received, incoming_);
      traffic.messages += sent.empty() ? 0 : 1;
      traffic.bytes += bytes(sent);
    }
  }
}

/// Calls `visit(store, blocks, offset in the records)` for each of the state's pools, and for as
/// many of the patches at a time as a chunk holds.
void Stores::for_chunks(Pool state, Index first, Index count, const auto& visit) const {
  const ArrayList& arrays = workspace_.arrays();
  for (const Pool pool : arrays.of_state(state)) {
    for (Index done = 0; done < count; done += chunk_blocks_) {
      const Index size = std::min(chunk_blocks_, count - done);
      visit(*stores_[pool], subdomain_.blocks_of_patches().subspan(first + done, size),
            done * arrays.record_bytes() + arrays.offset_in_record(pool));
    }
  }
}

void Stores::copy_out(Pool state, Index first, Index count, void* to) {
  const std::size_t pitch = workspace_.arrays().record_bytes();
  for_chunks(state, first, count, [&](const Store& store, std::span<const int> blocks, Index at) {
    const std::size_t bytes = store.block_bytes();
    read_blocks(store, blocks, outgoing_);
    copy_blocks(workspace_.queue(), {static_cast<char*>(to) + at, pitch}, {outgoing_.get(), bytes},
                store.block_bytes(), std::ssize(blocks));
    workspace_.queue().finish();
  });
}

void Stores::copy_in(Pool state, Index first, Index count, const void* from) {
  const std::size_t pitch = workspace_.arrays().record_bytes();
  for_chunks(state, first, count, [&](const Store& store, std::span<const int> blocks, Index at) {
    const std::size_t bytes = store.block_bytes();
    copy_blocks(workspace_.queue(), {incoming_.get(), bytes},
                {static_cast<const char*>(from) + at, pitch}, store.block_bytes(),
                std::ssize(blocks));
    workspace_.queue().finish();
    write_blocks(store, blocks, incoming_);
  });
}

const char* Stores::patch(Pool pool, Index number) {
  const Store& store = (*this)[pool];
  const int block = subdomain_.blocks_of_patches()[number];
  if (!store.is_on_disk()) return store.block(block);
  store.read(block, 1, outgoing_.get());
  return static_cast<const char*>(outgoing_.get());
}

}  // namespace hugoniot::stream
