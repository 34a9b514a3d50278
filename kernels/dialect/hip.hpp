// The kernel dialect for hipRTC.
#pragma once

// Every function from here on is a device function.
#pragma clang force_cuda_host_device begin

// HIP's second bound counts wavefronts on each of a compute unit's four SIMD units.
#define HUGONIOT_BOUNDS(shape)     \
  __launch_bounds__(shape.threads, \
                    ::hugoniot::dialect::resident_waves(shape.threads* shape.resident_groups))
#define HUGONIOT_READ_ONLY

namespace hugoniot::dialect {

// Recent releases lack the first macro, and early ones the second.
#if defined(__AMDGCN_WAVEFRONT_SIZE)
inline constexpr int subgroup_size = __AMDGCN_WAVEFRONT_SIZE;
#elif defined(__GFX9__)
inline constexpr int subgroup_size = 64;
#else
inline constexpr int subgroup_size = 32;
#endif

// The limits of a work-group. Loading a kernel checks its shape against what the GPU reports.
inline constexpr int most_threads = 1024;
inline constexpr int local_budget = 64 * 1024;

constexpr int resident_waves(int threads) { return (threads - 1) / (4 * subgroup_size) + 1; }

template <class T>
T swap_lanes(T value, int distance) {
  return __shfl_xor(value, distance);
}

}  // namespace hugoniot::dialect

#include "kernels/dialect/shared/plain_fetch.hpp"
// This comes last, since it builds on the definitions above.
#include "kernels/dialect/shared/cuda_style.hpp"
