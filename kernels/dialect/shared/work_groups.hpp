// What the dialects with work-groups share. Each first defines `barrier` and its atomics.
#pragma once

#include "kernels/launch.hpp"

namespace hugoniot::dialect {

/// For kernels whose items are cells, and for those whose items are whole patches.
inline constexpr int cell_threads = most_threads < 128 ? most_threads : 128;
inline constexpr Shape cell_items{.threads = cell_threads, .items_per_group = cell_threads};
inline constexpr Shape patch_items{.threads = subgroup_size, .items_per_group = subgroup_size};

/// The group's threads share a rectangle, and then wait for one another.
template <int Width, int Height, int Threads>
void team_step(const Group& group, const auto& body) {
  for (int i = group.thread; i < Width * Height; i += Threads) body(i % Width, i / Width);
  barrier(group);
}

/// Other groups hide the latency instead.
inline void prefetch(const void* /*address*/) {}

}  // namespace hugoniot::dialect
