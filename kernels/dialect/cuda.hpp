// How kernels are spelled for NVRTC, which makes every function a device function.
#pragma once

#include "kernels/launch.hpp"

#define HUGONIOT_UNROLL _Pragma("unroll")
#define HUGONIOT_UNROLL_ALL _Pragma("unroll")
#define HUGONIOT_ROLLED _Pragma("unroll 1")
#define HUGONIOT_INDEPENDENT

/// Exports a class with `Arguments`, `shape` and `run` under a name.
#define HUGONIOT_KERNEL(name, ...)                                                              \
  extern "C" {                                                                                  \
  __device__ ::hugoniot::Shape name##_shape = __VA_ARGS__::shape;                               \
  __global__ void __launch_bounds__(__VA_ARGS__::shape.threads,                                 \
                                    __VA_ARGS__::shape.resident_groups)                         \
      name(const __grid_constant__ __VA_ARGS__::Arguments arguments, ::hugoniot::Index items) { \
    extern __shared__ double local[];                                                           \
    __VA_ARGS__::run(arguments, {blockIdx.x, static_cast<int>(threadIdx.x), items, local});     \
  }                                                                                             \
  }

namespace hugoniot::dialect {

inline constexpr int subgroup_size = 32;

/// The local memory that a group may take.
inline constexpr int local_budget =
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 ? 160 : 64) * 1024;

/// For kernels whose items are cells, and for those whose items are whole patches.
inline constexpr Shape cell_items{.threads = 128, .items_per_group = 128};
inline constexpr Shape patch_items{.threads = 32, .items_per_group = 32};

inline void barrier() { __syncthreads(); }

/// The largest value among the threads of a subgroup, all of which must call this.
template <class T>
T subgroup_max(T value) {
  for (int distance = subgroup_size / 2; distance > 0; distance /= 2) {
    const T other = __shfl_xor_sync(~0U, value, distance);
    value = other > value ? other : value;
  }
  return value;
}

// Looking first spares most of the atomics; a stale value only costs one of them.
inline void atomic_max(Bits* target, Bits value) {
  if (value > *target) atomicMax(target, value);
}

inline void atomic_min(Bits* target, Bits value) {
  if (value < *target) atomicMin(target, value);
}

inline void atomic_or(Bits* target, Bits bits) {
  if ((bits & ~*target) != 0) atomicOr(target, bits);
}

/// For values that are not negative, whose bits are ordered as they are.
inline void atomic_max(double* target, double value) {
  if (value > *target) atomicMax(reinterpret_cast<Bits*>(target), __double_as_longlong(value));
}

}  // namespace hugoniot::dialect
