// The kernel dialect for SYCL 2020. Macros give the device's limits and a hash of the program.
#pragma once

#include <algorithm>
#include <sycl/sycl.hpp>

#include "kernels/core/launch.hpp"
#include "kernels/dialect/shared/plain_fetch.hpp"

#define HUGONIOT_OUTLINE
#define HUGONIOT_UNROLL _Pragma("unroll")
#define HUGONIOT_UNROLL_ALL _Pragma("unroll")
#define HUGONIOT_ROLLED _Pragma("unroll 1")
#define HUGONIOT_INDEPENDENT
#define HUGONIOT_FORGET

// The plugin has no kernels and serves all devices, so it is compiled without these macros.
#ifndef HUGONIOT_MOST_THREADS
#define HUGONIOT_MOST_THREADS 1
#define HUGONIOT_LOCAL_BYTES 0
#define HUGONIOT_ON_CPU true
#endif

/// Exports a class with `Arguments`, `shape` and `run` under a name.
#define HUGONIOT_KERNEL(name, ...)                                           \
  HUGONIOT_EXPORT const ::hugoniot::Shape name##_shape = __VA_ARGS__::shape; \
  HUGONIOT_EXPORT void name(const ::hugoniot::Launch& launch) {              \
    ::hugoniot::dialect::start<__VA_ARGS__>(launch);                         \
  }

namespace hugoniot::dialect {

inline constexpr int most_threads = HUGONIOT_MOST_THREADS;
inline constexpr int local_budget = HUGONIOT_LOCAL_BYTES;
/// On a CPU a barrier is only the end of a loop.
inline constexpr bool barriers_stall = !HUGONIOT_ON_CPU;
/// Only a unit for counting threads. The device's real subgroups may have any size.
inline constexpr int subgroup_size = most_threads < 32 ? most_threads : 32;

inline const sycl::nd_item<1>& item_of(const Group& group) {
  return *static_cast<const sycl::nd_item<1>*>(group.handle);
}

inline void barrier(const Group& group) { sycl::group_barrier(item_of(group).get_group()); }

/// Each thread counts as a subgroup, which leaves a CPU's runtime free to choose its vectors.
template <class T>
T subgroup_max(const Group& /*group*/, T value) {
  return value;
}

inline bool leads_subgroup(const Group& /*group*/) { return true; }

using Atomic = sycl::atomic_ref<Bits, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                sycl::access::address_space::global_space>;

// Reading the target first avoids most atomics.
inline void atomic_max(Bits* target, Bits value) {
  if (value > Atomic(*target).load()) Atomic(*target).fetch_max(value);
}

inline void atomic_min(Bits* target, Bits value) {
  if (value < Atomic(*target).load()) Atomic(*target).fetch_min(value);
}

inline void atomic_add(Bits* target, Bits term) { Atomic(*target).fetch_add(term); }

inline void atomic_or(Bits* target, Bits bits) {
  if ((bits & ~Atomic(*target).load()) != 0) Atomic(*target).fetch_or(bits);
}

/// The values must not be negative, so that their bit patterns are ordered like the numbers.
inline void atomic_max(double* target, double value) {
  if (value > 0) atomic_max(reinterpret_cast<Bits*>(target), sycl::bit_cast<Bits>(value));
}

/// A kernel's function object. The runtime identifies kernels by name, so `Program` keeps those of
/// different programs in one process apart.
template <class Kernel, Bits Program>
struct Entry {
  typename Kernel::Arguments arguments;
  Index items;
  sycl::local_accessor<double> local;

  void operator()(sycl::nd_item<1> item) const {
    Kernel::run(arguments, {static_cast<Index>(item.get_group(0)),
                            static_cast<int>(item.get_local_id(0)), items, &local[0], &item});
  }
};

/// Submits a kernel. With null arguments, it only makes the runtime finish compiling the kernel.
template <class Kernel>
void start(const Launch& launch) {
  using Named = Entry<Kernel, HUGONIOT_PROGRAM>;
  sycl::queue& queue = *static_cast<sycl::queue*>(launch.queue);
  if (launch.arguments == nullptr) {
#ifndef __ADAPTIVECPP__  // AdaptiveCpp has no kernel bundles.
    sycl::get_kernel_bundle<sycl::bundle_state::executable>(
        queue.get_context(), {queue.get_device()}, {sycl::get_kernel_id<Named>()});
#endif
    return;
  }
  constexpr std::size_t threads = Kernel::shape.threads;
  constexpr std::size_t local_values = divide_up(std::max(Kernel::shape.local_bytes, 1), 8);
  queue.submit([&](sycl::handler& handler) {
    handler.parallel_for(sycl::nd_range<1>(launch.groups * threads, threads),
                         Named{*static_cast<const typename Kernel::Arguments*>(launch.arguments),
                               launch.items, sycl::local_accessor<double>(local_values, handler)});
  });
}

}  // namespace hugoniot::dialect

#include "kernels/dialect/shared/work_groups.hpp"
