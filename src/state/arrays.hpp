// The arrays that make up a case's state. Executors, messages, regrids and checkpoints know them
// only through this list. A *record* is one patch's whole state, stored array after array.
#pragma once

#include <vector>

#include "mesh/forest/tables.hpp"
#include "state/pool.hpp"

namespace hugoniot {

CellFormat format_of(const Case& spec);

class ArrayList {
 public:
  /// Lists the arrays that the equation, the method and the output declare.
  explicit ArrayList(const Case& spec) : ArrayList(spec, format_of(spec)) {}
  ArrayList(const Case& spec, const CellFormat& format);

  /// Returns all the case's pools, array by array.
  const std::vector<Pool>& pools() const { return pools_; }
  /// Returns the pools that every step needs. The marks are not needed until the first repair.
  const std::vector<Pool>& lasting_pools() const { return lasting_; }
  /// Returns the pools that make up a state, in the order of a record.
  std::vector<Pool> of_state(Pool state) const;

  Index block_bytes(Pool pool) const { return arrays_[pool.array].block_bytes; }
  Index record_bytes() const { return offset_in_record({Pool::max_arrays, 0}); }
  Index offset_in_record(Pool pool) const;

  Index bytes(Pool pool, PoolSize size) const;
  Index bytes(const std::vector<Pool>& pools, PoolSize size) const;
  /// Returns the bytes of all pools.
  Index bytes(PoolSize size) const { return bytes(pools_, size); }
  /// Returns the bytes of a patch before and after a step. Both states share the fields.
  Index bytes_of_two_states() const { return 2 * record_bytes() - block_bytes(fields_pool); }

 private:
  struct Array {
    Index block_bytes = 0;
    /// The bytes of a block of ghost cells, or 0 if the array has no ghost cells.
    Index slab_bytes = 0;
    /// The number of pools. With two or more, a rejected step leaves its input intact.
    int copies = 0;
    bool is_in_record = true;
  };

  std::array<Array, Pool::max_arrays> arrays_{};
  std::vector<Pool> pools_;
  std::vector<Pool> lasting_;
};

}  // namespace hugoniot
