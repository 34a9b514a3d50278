// The kernel dialect for NVRTC, which makes every function a device function.
#pragma once

#define HUGONIOT_BOUNDS(shape) __launch_bounds__(shape.threads, shape.resident_groups)
#define HUGONIOT_READ_ONLY __grid_constant__

namespace hugoniot::dialect {

inline constexpr int subgroup_size = 32;

// The limits of a work-group. Loading a kernel checks its shape against what the GPU reports.
inline constexpr int most_threads = 1024;
inline constexpr int local_budget =
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 ? 160 : 64) * 1024;

template <class T>
T swap_lanes(T value, int distance) {
  return __shfl_xor_sync(~0U, value, distance);
}

/// Copies into local memory. From sm_80 on, the copy is asynchronous and bypasses the registers.
template <class T>
void fetch(T* local, const T* global) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(local));
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address),
               "l"(__cvta_generic_to_global(global)), "n"(sizeof(T)));
#else
  *local = *global;
#endif
}

/// Loads from memory that the kernel does not write. The compiler cannot merge two such loads, and
/// so does not hold a register between them.
inline double load_anew(const double* global) {
  double value;
  asm volatile("ld.global.nc.f64 %0, [%1];" : "=d"(value) : "l"(__cvta_generic_to_global(global)));
  return value;
}
inline float load_anew(const float* global) {
  float value;
  asm volatile("ld.global.nc.f32 %0, [%1];" : "=f"(value) : "l"(__cvta_generic_to_global(global)));
  return value;
}

// The compiler splits a plain load of a pair, and often fails to join it again.
inline double2 load_pair(const double* first) {
  return __ldg(reinterpret_cast<const double2*>(first));
}
inline float2 load_pair(const float* first) {
  return __ldg(reinterpret_cast<const float2*>(first));
}

#if __CUDA_ARCH__ == 900
/// A warp's product of a 16 x 4 and a 4 x 8 matrix. Thread 4 g + t holds the entries (g, t) and
/// (g + 8, t) of `a`, the entry (t, g) of `b`, and those of `sums` in columns 2 t and 2 t + 1.
struct TensorCore {
  static void multiply_add(const double (&a)[2], const double* b, double (&sums)[2][2]) {
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+d"(sums[0][0]), "+d"(sums[0][1]), "+d"(sums[1][0]), "+d"(sums[1][1])
        : "d"(a[0]), "d"(a[1]), "d"(__ldg(b)));
  }
};
#endif

inline void await_own_fetches() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace hugoniot::dialect

// These replace the two in `numerics/reciprocal.hpp`. They round correctly, by Newton's iterations
// as the compiler does, but without its branch for subnormal and infinite numbers, across which it
// moves no other work.
namespace hugoniot {

inline double inverse(double x) {
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  // With a guess that ends in zeros, a mantissa of all ones would be rounded the wrong way.
  y = __hiloint2double(__double2hiint(y), __double2hiint(x) + 0x300402);
  const double error = fma(-x, y, 1.0);
  y = fma(y, fma(error, error, error), y);
  return fma(y, fma(-x, y, 1.0), y);
}

inline double square_root(double x) {
  // The guess for 0 is that for the least normal number, and so stays finite.
  const double not_zero = __hiloint2double(umax(__double2hiint(x), 1U << 20U), 0);
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(not_zero));
  y = __hiloint2double(__double2hiint(y), __double2hiint(x) - 0x3500000);
  const double error = fma(-x, y * y, 1.0);
  y = fma(fma(error, 0.375, 0.5), y * error, y);
  const double guess = x * y;
  return fma(fma(-guess, guess, x), 0.5 * y, guess);
}

}  // namespace hugoniot

#include "kernels/dialect/shared/cuda_style.hpp"
