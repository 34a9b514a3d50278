// Atomics for the dialects whose compilers have GCC's built-in functions.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot::dialect {

template <class T>
void replace_if(T* target, T value, auto&& is_better) {
  T seen{};
  __atomic_load(target, &seen, __ATOMIC_RELAXED);
  while (is_better(value, seen) && !__atomic_compare_exchange(target, &seen, &value, true,
                                                              __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

/// The values must not be negative, as in the other dialects.
template <class T>
void atomic_max(T* target, T value) {
  replace_if(target, value, [](T a, T b) { return a > b; });
}

inline void atomic_min(Bits* target, Bits value) {
  replace_if(target, value, [](Bits a, Bits b) { return a < b; });
}

// NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it
inline void atomic_add(Bits* target, Bits term) {
  __atomic_fetch_add(target, term, __ATOMIC_RELAXED);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it
inline void atomic_or(Bits* target, Bits bits) {
  if ((bits & ~__atomic_load_n(target, __ATOMIC_RELAXED)) == 0) return;
  __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
}

}  // namespace hugoniot::dialect
