// Loads two adjacent values at once. A dialect may add overloads that force a single load.
#pragma once

namespace hugoniot::dialect {

template <class T>
struct Pair {
  T x;
  T y;
};

/// The address must be aligned for both, and the kernel must not write them.
template <class T>
Pair<T> load_pair(const T* first) {
  const auto* aligned = static_cast<const T*>(__builtin_assume_aligned(first, 2 * sizeof(T)));
  return {aligned[0], aligned[1]};
}

}  // namespace hugoniot::dialect
