// Where the pools of some patches lie, in the memory of one device.
#pragma once

#include "device/buffer.hpp"
#include "state/arrays.hpp"

namespace hugoniot {

/// It owns nothing. A pool that is absent is null.
struct Pools {
  const ArrayList* arrays = nullptr;
  PoolSize size{};
  ByPool<void*> data{};

  void* operator[](Pool pool) const { return data[pool]; }
  char* block(Pool pool, Index number) const {
    return static_cast<char*>(data[pool]) + number * arrays->block_bytes(pool);
  }

  // As kernels take them.
  StateArrays state(Pool unknowns) const;
  WholeState whole(Pool unknowns) const;
  /// Where a regrid writes the patches that take the place of this state's.
  WholeState successor(Pool unknowns) const;

  // Between consecutive patches of a state and records in any memory.
  void copy_to_records(Queue& queue, Pool state, Index first, Index count, void* records) const;
  void copy_from_records(Queue& queue, Pool state, Index first, Index count,
                         const void* records) const;
};

/// Copies blocks that lie a pitch apart at each end, in one piece if neither has gaps.
void copy_blocks(Queue& queue, Rows<void> to, Rows<const void> from, Index bytes, Index count);

/// The memory of the pools, which begin empty.
class PoolBuffers {
 public:
  PoolBuffers(Device& device, const ArrayList& arrays);

  Buffer& operator[](Pool pool) { return buffers_[pool.number()]; }
  const Buffer& operator[](Pool pool) const { return buffers_[pool.number()]; }

  /// Returns whether the memory is new. Otherwise the pool keeps its contents.
  bool fit(Pool pool, PoolSize size) { return (*this)[pool].fit(arrays_.bytes(pool, size)); }
  /// Gives the state the pools that `Pools::successor` names.
  void take_successor(Pool state);

  Pools view(PoolSize size) const;

 private:
  const ArrayList& arrays_;
  std::vector<Buffer> buffers_;
};

}  // namespace hugoniot
