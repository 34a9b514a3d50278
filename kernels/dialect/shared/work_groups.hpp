// What the dialects with work-groups share. Each first defines `barrier`, `fetch` and its atomics.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot::dialect {

/// A thread has no vector registers.
inline constexpr int vector_bytes = 0;

/// The shapes of kernels whose items are cells, and of those whose items are whole patches.
inline constexpr int cell_threads = most_threads < 128 ? most_threads : 128;
inline constexpr Shape cell_items{.threads = cell_threads, .items_per_group = cell_threads};
inline constexpr Shape patch_items{.threads = subgroup_size, .items_per_group = subgroup_size};

/// Calls `body(x, y)` over a rectangle on the group's threads, and ends in a barrier if `Waits`.
template <int Width, int Height, int Threads, bool Waits = true>
void group_step(const Group& group, const auto& body) {
  _Pragma("unroll 1") for (int first = 0; first < Width * Height; first += Threads) {
    const auto i = static_cast<unsigned>(first + group.thread);
    if (i < Width * Height) body(static_cast<int>(i % Width), static_cast<int>(i / Width));
  }
  if constexpr (Waits) barrier(group);
}

/// Waits until every thread of the group sees what any of them has fetched.
inline void finish_fetches(const Group& group) {
  await_own_fetches();
  barrier(group);
}

/// Does nothing, since other work-groups hide the latency.
inline void prefetch(const void* /*address*/) {}

}  // namespace hugoniot::dialect
