#include "state/pools.hpp"

#include <limits>
#include <utility>

namespace hugoniot {

/// The fields of the ghost cells follow all blocks of the unknowns.
StateArrays Pools::state(Pool unknowns) const {
  if (data[unknowns] == nullptr) return {};
  return {data[unknowns], data[fields_pool],
          block(unknowns, size.blocks()) - size.patches * arrays->block_bytes(fields_pool),
          static_cast<int>(size.patches)};
}

WholeState Pools::whole(Pool unknowns) const {
  WholeState all{state(unknowns)};
  for (int n = 0; n < max_carried; ++n) all.carried[n] = data[carried_of(unknowns, n)];
  return all;
}

WholeState Pools::successor(Pool unknowns) const {
  WholeState all = whole(other_state(unknowns));
  all.state.fields = data[other_state(fields_pool)];
  all.state.patch_blocks = std::numeric_limits<int>::max();
  return all;
}

void Pools::copy_to_records(Queue& queue, Pool state, Index first, Index count,
                            void* records) const {
  const auto pitch = static_cast<std::size_t>(arrays->record_bytes());
  for (const Pool pool : arrays->of_state(state)) {
    const Index bytes = arrays->block_bytes(pool);
    copy_blocks(queue, {static_cast<char*>(records) + arrays->offset_in_record(pool), pitch},
                {block(pool, first), static_cast<std::size_t>(bytes)}, bytes, count);
  }
}

void Pools::copy_from_records(Queue& queue, Pool state, Index first, Index count,
                              const void* records) const {
  const auto pitch = static_cast<std::size_t>(arrays->record_bytes());
  for (const Pool pool : arrays->of_state(state)) {
    const Index bytes = arrays->block_bytes(pool);
    copy_blocks(queue, {block(pool, first), static_cast<std::size_t>(bytes)},
                {static_cast<const char*>(records) + arrays->offset_in_record(pool), pitch}, bytes,
                count);
  }
}

void copy_blocks(Queue& queue, Rows<void> to, Rows<const void> from, Index bytes, Index count) {
  if (count == 0) return;
  if (std::cmp_equal(to.pitch, bytes) && std::cmp_equal(from.pitch, bytes)) {
    queue.copy(to.first, from.first, count * bytes);
  } else {
    queue.copy_rows(to, from, bytes, count);
  }
}

PoolBuffers::PoolBuffers(Device& device, const ArrayList& arrays) : arrays_(arrays) {
  buffers_.reserve(ByPool<Buffer*>::size);
  while (buffers_.size() < ByPool<Buffer*>::size) buffers_.emplace_back(device);
}

void PoolBuffers::take_successor(Pool state) {
  for (const Pool pool : arrays_.of_state(state)) {
    std::swap((*this)[pool], (*this)[other_state(pool)]);
  }
}

Pools PoolBuffers::view(PoolSize size) const {
  Pools pools{&arrays_, size};
  for (const Pool pool : arrays_.pools()) pools.data[pool] = (*this)[pool].data();
  return pools;
}

}  // namespace hugoniot
