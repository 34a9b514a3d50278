#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "kernels/core/launch.hpp"

namespace hugoniot::host {

/// Calls `body(index, thread)` for every index below `count`.
///
/// A thread begins with a range of its own, so it stays near the memory that it touched first. It
/// then steals work from a few other threads, so that one slow core does not hold up the rest.
void parallel_for(int threads, Index count, const auto& body) {
  // Use one thread or all: a smaller team would make the runtime end threads and restart them.
  if (threads == 1 || count == 1) {
    for (Index index = 0; index < count; ++index) body(index, 0);
    return;
  }
  struct alignas(64) Cursor {
    std::atomic<Index> taken;
  };
  std::vector<Cursor> cursors(threads);
  const auto range = divide_up<Index>(count, threads);
  const auto bite = divide_up<Index>(range, 64);
  constexpr int most_helped = 3;
#pragma omp parallel for schedule(static, 1) num_threads(threads)
  for (int thread = 0; thread < threads; ++thread) {
    for (int turn = 0; turn < std::min(1 + most_helped, threads); ++turn) {
      const int owner = (thread + turn) % threads;
      const Index end = std::min(count, (owner + 1) * range);
      for (Index first = 0; (first = owner * range + cursors[owner].taken.fetch_add(bite)) < end;) {
        for (Index index = first; index < std::min(first + bite, end); ++index) body(index, thread);
      }
    }
  }
}

}  // namespace hugoniot::host
