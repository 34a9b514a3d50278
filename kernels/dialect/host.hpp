// How kernels are spelled for CPUs. A group is one thread, which works in vector loops.
#pragma once

#include "kernels/launch.hpp"

#define HUGONIOT_EXPORT extern "C" __attribute__((visibility("default")))

// Flattening inlines the equation into the loops, without which they would not vectorise. A loop
// that is outlined is compiled once, however often it is used.
#define HUGONIOT_FLATTEN __attribute__((flatten))
#define HUGONIOT_OUTLINE __attribute__((flatten, noinline))

#define HUGONIOT_UNROLL _Pragma("GCC unroll 8")
#define HUGONIOT_UNROLL_ALL _Pragma("GCC unroll 32")
#define HUGONIOT_ROLLED _Pragma("GCC unroll 1")

// `omp simd` would be the standard way, but with it GCC keeps local structs in memory.
#ifdef __clang__
#define HUGONIOT_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define HUGONIOT_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

/// Exports a class with `Arguments`, `shape` and `run` under a name.
#define HUGONIOT_KERNEL(name, ...)                                                   \
  HUGONIOT_EXPORT const ::hugoniot::Shape name##_shape = __VA_ARGS__::shape;         \
  HUGONIOT_EXPORT HUGONIOT_FLATTEN void name(const void* arguments,                  \
                                             const ::hugoniot::Group& group) {       \
    __VA_ARGS__::run(*static_cast<const __VA_ARGS__::Arguments*>(arguments), group); \
  }

namespace hugoniot::dialect {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

inline constexpr int cache_line_bytes = 64;

/// For kernels whose items are cells, and for those whose items are whole patches.
inline constexpr Shape cell_items{.threads = 1, .items_per_group = 1024};
inline constexpr Shape patch_items{.threads = 1, .items_per_group = 1};

/// Only named, in code for groups of several threads.
void barrier();

/// Into the second-level cache.
inline void prefetch(const void* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");  // Else GCC finds that the callers do nothing, and drops them.
}

template <class T>
void replace_if(T* target, T value, auto&& is_better) {
  T seen{};
  __atomic_load(target, &seen, __ATOMIC_RELAXED);
  while (is_better(value, seen) && !__atomic_compare_exchange(target, &seen, &value, true,
                                                              __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

/// For values that are not negative.
template <class T>
void atomic_max(T* target, T value) {
  replace_if(target, value, [](T a, T b) { return a > b; });
}

inline void atomic_min(Bits* target, Bits value) {
  replace_if(target, value, [](Bits a, Bits b) { return a < b; });
}

// NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it
inline void atomic_or(Bits* target, Bits bits) {
  if ((bits & ~__atomic_load_n(target, __ATOMIC_RELAXED)) == 0) return;
  __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
}

}  // namespace hugoniot::dialect
