// What the library and every kernel agree on about a launch.
#pragma once

#define HUGONIOT_EXPORT extern "C" __attribute__((visibility("default")))

namespace hugoniot {

/// The type that counts cells, items and positions in a pool. It has 64 bits on every device.
using Index = long long;
using Bits = unsigned long long;

/// How a kernel's items map to work-groups. A kernel exports its shape beside its entry point, so
/// that its tuning stays in its own header.
struct Shape {
  int threads = 1;
  int items_per_group = 1;
  int groups_per_item = 1;
  /// The size of the local memory that the threads of one work-group share.
  int local_bytes = 0;
  /// How many groups should fit on a multiprocessor at once, which bounds their registers.
  int resident_groups = 1;
  /// Whether the kernel's threads work only through `dialect::group_step`.
  bool is_work_group = false;
  /// The size of the temporaries that each item needs.
  Index temporary_bytes = 0;
};

/// A thread's position in a launch: its work-group, and its number within that group.
struct Group {
  Index index;
  int thread;
  /// The number of items in the whole launch.
  Index items;
  void* local;
  /// The back end's handle of the thread, if its barrier needs one.
  const void* handle = nullptr;
};

/// The parameters with which a kernel in its own shared library launches itself on a device.
struct Launch {
  /// The back end's native queue.
  void* queue;
  Index groups;
  Index items;
  const void* arguments;
};

template <bool Condition, class Then, class Else>
struct Choice {
  using Type = Else;
};
template <class Then, class Else>
struct Choice<true, Then, Else> {
  using Type = Then;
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
