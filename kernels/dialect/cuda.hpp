// How kernels are spelled for NVRTC, which makes every function a device function.
#pragma once

#define HUGONIOT_BOUNDS(shape) __launch_bounds__(shape.threads, shape.resident_groups)
#define HUGONIOT_READ_ONLY __grid_constant__

namespace hugoniot::dialect {

inline constexpr int subgroup_size = 32;

// What a group may take. Loading a kernel holds this against what the GPU reports.
inline constexpr int most_threads = 1024;
inline constexpr int local_budget =
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 ? 160 : 64) * 1024;

template <class T>
T swap_lanes(T value, int distance) {
  return __shfl_xor_sync(~0U, value, distance);
}

}  // namespace hugoniot::dialect

#include "kernels/dialect/shared/cuda_style.hpp"
