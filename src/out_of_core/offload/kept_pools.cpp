#include "out_of_core/offload/kept_pools.hpp"

namespace hugoniot {

Pools KeptPools::view(PoolSize used) const {
  Pools all{&arrays(), used};
  for (const Pool pool : arrays().pools()) all.data[pool] = pools_[pool].memory.get();
  return all;
}

std::size_t KeptPools::bytes() const {
  std::size_t all = 0;
  for (const Pool pool : arrays().pools()) all += arrays().bytes(pool, pools_[pool].size);
  return all;
}

void KeptPools::fit(Pool pool, PoolSize size) {
  if (pools_[pool].size == size) return;
  pools_[pool] = {};
  if (size.patches == 0) return;
  pools_[pool] = {workspace_.device().allocate(arrays().bytes(pool, size)), size};
}

void KeptPools::fit(PoolSize size) {
  trim(size);
  for (const Pool pool : arrays().pools()) fit(pool, size);
}

void KeptPools::trim(PoolSize size, PoolSet spared) {
  for (const Pool pool : arrays().pools()) {
    if (pools_[pool].size != size && !spared.has(pool)) pools_[pool] = {};
  }
}

void KeptPools::take_successor(Pool state) {
  for (const Pool pool : arrays().of_state(state)) {
    std::swap(pools_[pool], pools_[other_state(pool)]);
  }
}

}  // namespace hugoniot
