// The kernel dialect for CPUs. A work-group is one thread, which works in vector loops.
#pragma once

#include "kernels/dialect/shared/gnu_atomics.hpp"
#include "kernels/dialect/shared/plain_fetch.hpp"
// This precedes the equation, which must see its `min` and `max`.
#include "kernels/core/simd.hpp"

// Flattening inlines the equation into the loops, which would not vectorise otherwise. An outlined
// loop is compiled once, however often it is used.
#define HUGONIOT_FLATTEN __attribute__((flatten))
#define HUGONIOT_OUTLINE __attribute__((flatten, noinline))

#define HUGONIOT_UNROLL _Pragma("GCC unroll 8")
#define HUGONIOT_UNROLL_ALL _Pragma("GCC unroll 32")
#define HUGONIOT_ROLLED _Pragma("GCC unroll 1")
#define HUGONIOT_FORGET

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

/// The limits of a work-group.
inline constexpr int most_threads = 1024;
inline constexpr int local_budget = 64 * 1024;

/// The shapes of kernels whose items are cells, and of those whose items are whole patches.
inline constexpr Shape cell_items{.threads = 1, .items_per_group = 1024};
inline constexpr Shape patch_items{.threads = 1, .items_per_group = 1};

template <int Width, int Height, int Threads, bool Waits = true>
void group_step(const Group& /*group*/, const auto& body) {
  for (int y = 0; y < Height; ++y) {
    HUGONIOT_INDEPENDENT
    for (int x = 0; x < Width; ++x) body(x, y);
  }
}

/// Prefetches an address into the second-level cache.
inline void prefetch(const void* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");  // Without this, GCC drops the callers as having no effect.
}

}  // namespace hugoniot::dialect
