#include "out_of_core/offload/batch.hpp"

#include <algorithm>

#include "subgrid/deposits.hpp"

namespace hugoniot {

std::size_t Batch::bytes_besides_pools(int with_ghosts) const {
  const int most_pieces = 15 + 4 * with_ghosts;
  const Halo& widest = tables.halos.back();
  const std::size_t of_halo =
      sizeof(Clock) + std::span(widest.received).size_bytes() + widest.route.received_bytes();
  return tables.bytes() + std::span(deposits).size_bytes() + with_ghosts * of_halo +
         most_pieces * alignment;
}

BatchCutter::BatchCutter(const Case& spec, const Mesh& mesh)
    : spec_(spec),
      mesh_(mesh),
      arrays_(spec),
      layouts_(mesh.domain(), mesh.stencil(), mesh.leaves(), mesh.tables()),
      deposits_(find_deposits(spec, mesh)) {}

Batch BatchCutter::make(std::span<const int> members) {
  Batch batch{layouts_.lay_out(members), {}, {}};
  for (int row = 0; const int number : members) {
    if (row == 0 || members[row - 1] + 1 != number) batch.runs.push_back({number, 0});
    ++batch.runs.back().count;
    for (Deposit deposit : std::ranges::equal_range(deposits_, number, {}, &Deposit::patch)) {
      deposit.position.block = row;
      deposit.patch = row;
      batch.deposits.push_back(deposit);
    }
    ++row;
  }
  return batch;
}

std::size_t BatchCutter::pool_bytes(PoolSize size) const {
  return arrays_.bytes(size) + arrays_.pools().size() * Batch::alignment;
}

std::size_t BatchCutter::buffer_bytes(const Batch& batch) const {
  return batch.bytes_besides_pools(most_read_around(spec_)) + pool_bytes(batch.tables.pool_size());
}

std::size_t BatchCutter::buffer_bytes(const Move& move) const {
  const std::vector<Pool> pools = arrays_.of_state(state_after(0));
  return move.sources.bytes_besides_pools(1) + std::span(move.transfers).size_bytes() +
         arrays_.bytes(pools, move.sources.tables.pool_size()) + pools.size() * Batch::alignment +
         move.transfers.size() * mesh_.record_bytes();
}

template <class Item, class Load>
void BatchCutter::add_fitting(std::span<const Item> items, double bytes, std::vector<Load>& loads) {
  Load load = make(items);
  if (items.size() == 1 || static_cast<double>(buffer_bytes(load)) <= bytes) {
    loads.push_back(std::move(load));
    return;
  }
  add_fitting(items.first(items.size() / 2), bytes, loads);
  add_fitting(items.subspan(items.size() / 2), bytes, loads);
}

std::vector<Batch> BatchCutter::cut(std::span<const int> members, Index size, double bytes) {
  std::vector<Batch> batches;
  for (Index first = 0; first < std::ssize(members); first += size) {
    add_fitting(members.subspan(first, std::min<Index>(size, std::ssize(members) - first)), bytes,
                batches);
  }
  return batches;
}

Move BatchCutter::make(std::span<const Transfer> transfers) {
  std::vector<int> members;
  std::vector<Transfer> local;
  for (const Transfer& transfer : transfers) {
    const int sources = transfer.change < 0 ? 1 << mesh_.domain().dim : 1;
    if (members.empty() || members.back() != transfer.source) {
      for (int n = 0; n < sources; ++n) members.push_back(transfer.source + n);
    }
    Transfer& own = local.emplace_back(transfer);
    own.source = static_cast<int>(members.size()) - sources;
    own.block = static_cast<int>(local.size()) - 1;
    own.leaves_rank = true;
  }
  return {make(members), std::move(local), {transfers.begin(), transfers.end()}};
}

std::vector<Move> BatchCutter::cut_moves(const std::vector<Transfer>& transfers, double bytes) {
  std::vector<Transfer> changing;
  std::ranges::copy_if(transfers, std::back_inserter(changing),
                       [](const Transfer& transfer) { return transfer.change != 0; });
  const std::size_t size = static_cast<std::size_t>(bytes / 2) / mesh_.record_bytes() + 1;
  std::vector<Move> moves;
  for (std::size_t first = 0; first < changing.size(); first += size) {
    add_fitting(
        std::span<const Transfer>(changing).subspan(first, std::min(size, changing.size() - first)),
        bytes, moves);
  }
  return moves;
}

}  // namespace hugoniot
