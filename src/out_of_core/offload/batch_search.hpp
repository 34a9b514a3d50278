#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot {

/// Searches for the fastest batch size during a run. It doubles or halves the size for as long as
/// that pays, tries the other direction once, and then rests for a while.
class BatchSearch {
 public:
  /// Takes the cost just measured for `size`, in any unit. Returns the next size, up to `largest`.
  Index next(Index size, double cost, Index largest);

  /// The number of measurements between two searches.
  static constexpr int rest = 64;

 private:
  Index neighbour(Index largest);

  Index best_ = 0;
  double best_cost_ = 0;
  bool grows_ = true;
  /// The number of directions that may still pay.
  int untried_ = 0;
  int resting_ = 0;
};

}  // namespace hugoniot
