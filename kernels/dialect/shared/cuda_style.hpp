// The part of the dialect that CUDA and HIP share. Each first defines its limits, `swap_lanes`,
// HUGONIOT_BOUNDS and HUGONIOT_READ_ONLY.
#pragma once

#include "kernels/core/launch.hpp"

#define HUGONIOT_OUTLINE
#define HUGONIOT_UNROLL _Pragma("unroll")
#define HUGONIOT_UNROLL_ALL _Pragma("unroll")
#define HUGONIOT_ROLLED _Pragma("unroll 1")
#define HUGONIOT_INDEPENDENT
/// A compiler barrier: later code reloads its values, rather than keep earlier loads in registers.
#define HUGONIOT_FORGET asm volatile("" ::: "memory");

/// Exports a class with `Arguments`, `shape` and `run` under a name.
#define HUGONIOT_KERNEL(name, ...)                                                               \
  extern "C" {                                                                                   \
  __device__ ::hugoniot::Shape name##_shape = __VA_ARGS__::shape;                                \
  __global__ void HUGONIOT_BOUNDS((__VA_ARGS__::shape))                                          \
      name(const HUGONIOT_READ_ONLY __VA_ARGS__::Arguments arguments, ::hugoniot::Index items) { \
    extern __shared__ double local[];                                                            \
    __VA_ARGS__::run(arguments, {blockIdx.x, static_cast<int>(threadIdx.x), items, local});      \
  }                                                                                              \
  }

namespace hugoniot::dialect {

inline constexpr bool barriers_stall = true;

inline void barrier(const Group& /*group*/) { __syncthreads(); }

// Reading the target first avoids most atomics, and a stale value costs only one extra atomic.
inline void atomic_max(Bits* target, Bits value) {
  if (value > *target) atomicMax(target, value);
}

inline void atomic_min(Bits* target, Bits value) {
  if (value < *target) atomicMin(target, value);
}

inline void atomic_add(Bits* target, Bits term) { atomicAdd(target, term); }

inline void atomic_or(Bits* target, Bits bits) {
  if ((bits & ~*target) != 0) atomicOr(target, bits);
}

/// The values must not be negative, so that their bit patterns are ordered like the numbers.
inline void atomic_max(double* target, double value) {
  if (value > *target) atomicMax(reinterpret_cast<Bits*>(target), __builtin_bit_cast(Bits, value));
}

/// Returns the largest value among the threads of a subgroup, all of which must call this.
template <class T>
T subgroup_max(const Group& /*group*/, T value) {
  for (int distance = subgroup_size / 2; distance > 0; distance /= 2) {
    const T other = swap_lanes(value, distance);
    value = other > value ? other : value;
  }
  return value;
}

inline bool leads_subgroup(const Group& group) { return group.thread % subgroup_size == 0; }

}  // namespace hugoniot::dialect

#include "kernels/dialect/shared/work_groups.hpp"
