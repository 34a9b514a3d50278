// The arrays that a case's state consists of. Executors, messages, regrids and checkpoints walk
// this list, and know no more of an array than it says.
#pragma once

#include <vector>

#include "mesh/forest/tables.hpp"
#include "state/pool.hpp"

namespace hugoniot {

CellFormat format_of(const Case& spec);

class ArrayList {
 public:
  /// From what the equation, the method and the output declare.
  explicit ArrayList(const Case& spec) : ArrayList(spec, format_of(spec)) {}
  ArrayList(const Case& spec, const CellFormat& format);

  /// All that the case has, array by array.
  const std::vector<Pool>& pools() const { return pools_; }
  /// Those that every step needs. The marks can wait for the first repair.
  const std::vector<Pool>& lasting_pools() const { return lasting_; }
  /// Those that make up a state, in the order of a record.
  std::vector<Pool> of_state(Pool state) const;

  Index block_bytes(Pool pool) const { return arrays_[pool.array].block_bytes; }
  Index record_bytes() const { return offset_in_record({Pool::max_arrays, 0}); }
  Index offset_in_record(Pool pool) const;

  Index bytes(Pool pool, PoolSize size) const;
  Index bytes(const std::vector<Pool>& pools, PoolSize size) const;
  /// Of all pools.
  Index bytes(PoolSize size) const { return bytes(pools_, size); }
  /// Of a patch, before and after a step.
  Index bytes_of_two_states() const { return 2 * record_bytes() - block_bytes(fields_pool); }

 private:
  struct Array {
    Index block_bytes = 0;
    /// Of a block of ghost cells; 0 if it has none.
    Index slab_bytes = 0;
    /// Two let a rejected step leave it as it was.
    int copies = 0;
    bool is_in_record = true;
  };

  std::array<Array, Pool::max_arrays> arrays_{};
  std::vector<Pool> pools_;
  std::vector<Pool> lasting_;
};

}  // namespace hugoniot
