// How many steps are queued at a time.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot {

/// How far a batch of steps may go.
struct Goal {
  /// A step is shortened to land on this time.
  double stop_time;
  /// The batch ends with the step that passes this time.
  double pause_time;
  Index last_step;
  /// Whether all levels must take the next step together.
  bool is_global = false;
};

/// Returns the most steps of the next batch. The last batch was allowed `most` steps, and took
/// `seconds` for `count`.
inline Index next_batch(Index most, Index count, double seconds) {
  // A batch should last long enough to hide the round trip, and be short enough to show progress.
  constexpr double wanted = 0.05;
  // Steps take more wall time as a mesh grows.
  if (seconds > 4 * wanted) return divide_up<Index>(count, 2);
  return count == most && seconds < wanted ? 2 * most : most;
}

}  // namespace hugoniot
