// The memory of some patches' pools on one device.
#pragma once

#include "device/buffer.hpp"
#include "state/arrays.hpp"

namespace hugoniot {

/// A non-owning view of the pools. An absent pool is null.
struct Pools {
  const ArrayList* arrays = nullptr;
  PoolSize size{};
  ByPool<void*> data{};

  void* operator[](Pool pool) const { return data[pool]; }
  char* block(Pool pool, Index number) const {
    return static_cast<char*>(data[pool]) + number * arrays->block_bytes(pool);
  }

  // These return a state in the forms that kernels take.
  StateArrays state(Pool unknowns) const;
  WholeState whole(Pool unknowns) const;
  /// Returns the pools into which a regrid writes this state's new patches.
  WholeState successor(Pool unknowns) const;

  // These copy between consecutive patches of a state and records in any memory.
  void copy_to_records(Queue& queue, Pool state, Index first, Index count, void* records) const;
  void copy_from_records(Queue& queue, Pool state, Index first, Index count,
                         const void* records) const;
};

/// Copies `count` strided blocks, as one contiguous copy if neither side has gaps.
void copy_blocks(Queue& queue, Rows<void> to, Rows<const void> from, Index bytes, Index count);

/// Owns the memory of the pools, which start empty.
class PoolBuffers {
 public:
  PoolBuffers(Device& device, const ArrayList& arrays);

  Buffer& operator[](Pool pool) { return buffers_[pool.number()]; }
  const Buffer& operator[](Pool pool) const { return buffers_[pool.number()]; }

  /// Sizes a pool, and returns whether its memory is new. Otherwise the pool keeps its contents.
  bool fit(Pool pool, PoolSize size) { return (*this)[pool].fit(arrays_.bytes(pool, size)); }
  /// Swaps the state's pools with those that `Pools::successor` names.
  void take_successor(Pool state);

  Pools view(PoolSize size) const;

 private:
  const ArrayList& arrays_;
  std::vector<Buffer> buffers_;
};

}  // namespace hugoniot
