// What the library and every kernel agree on about a launch.
#pragma once

namespace hugoniot {

/// Counts cells, items and positions in a pool: more than 32 bits on every device.
using Index = long long;
using Bits = unsigned long long;

/// How a kernel's items of work map to groups. A kernel exports this beside its entry point, so
/// that its tuning stays in its own header.
struct Shape {
  int threads = 1;
  int items_per_group = 1;
  int groups_per_item = 1;
  /// Scratch memory that the threads of one group share.
  int local_bytes = 0;
  /// How many groups should fit on a multiprocessor at once, which bounds their registers.
  int resident_groups = 1;
};

/// Where in a launch a thread stands.
struct Group {
  Index index;
  int thread;
  /// Of the whole launch.
  Index items;
  void* local;
};

template <class T>
constexpr T divide_up(T count, T divisor) {
  return (count + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T count, T multiple) {
  return divide_up(count, multiple) * multiple;
}

}  // namespace hugoniot
