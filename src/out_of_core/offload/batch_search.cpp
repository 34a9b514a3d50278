#include "out_of_core/offload/batch_search.hpp"

#include <algorithm>

namespace hugoniot {

Index BatchSearch::next(Index size, double cost, Index largest) {
  // A gain of less than 3% is noise.
  constexpr double gain = 0.97;
  if (resting_ > 0) {
    --resting_;
    return size;
  }
  if (untried_ == 0 || cost < gain * best_cost_) {
    // After a gain, the way back is known to be worse.
    untried_ = untried_ == 0 ? 2 : 1;
    best_ = size;
    best_cost_ = cost;
  } else {
    --untried_;
    grows_ = !grows_;
  }
  return neighbour(largest);
}

Index BatchSearch::neighbour(Index largest) {
  for (; untried_ > 0; --untried_, grows_ = !grows_) {
    const Index size =
        std::clamp<Index>(grows_ ? 2 * best_ : best_ / 2, 1, std::max(largest, best_));
    if (size != best_) return size;
  }
  resting_ = rest;
  return best_;
}

}  // namespace hugoniot
