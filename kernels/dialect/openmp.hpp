// The kernel dialect for OpenMP target offload, which has no barrier within a loop. A work-group is
// either threads that never synchronise, or a team that forks for each `group_step`.
#pragma once

#include "device/openmp/target.hpp"
#include "kernels/dialect/shared/gnu_atomics.hpp"
#include "kernels/dialect/shared/plain_fetch.hpp"

#define HUGONIOT_OUTLINE
#define HUGONIOT_UNROLL _Pragma("GCC unroll 8")
#define HUGONIOT_UNROLL_ALL _Pragma("GCC unroll 32")
#define HUGONIOT_ROLLED _Pragma("GCC unroll 1")
#define HUGONIOT_INDEPENDENT
#define HUGONIOT_FORGET

// GCC maps an OpenMP thread to a whole warp, whose lanes only `simd` reaches. Clang maps it to one
// lane, and with a schedule clause it skips iterations if a team has one thread.
#ifdef __clang__
#define HUGONIOT_LANES 1
#define HUGONIOT_EACH_LANE
#define HUGONIOT_IN_TURNS
#else
#define HUGONIOT_LANES 32
#define HUGONIOT_EACH_LANE _Pragma("omp simd")
#define HUGONIOT_IN_TURNS schedule(static, 1)
// Before GCC 13, a class with a static member cannot be passed or returned by value on a device.
#define HUGONIOT_NO_STATIC_MEMBERS
#endif

/// Exports a class with `Arguments`, `shape` and `run` under a name.
#define HUGONIOT_KERNEL(name, ...)                                           \
  HUGONIOT_EXPORT const ::hugoniot::Shape name##_shape = __VA_ARGS__::shape; \
  HUGONIOT_EXPORT void name(const ::hugoniot::Launch& launch) {              \
    ::hugoniot::dialect::start<__VA_ARGS__>(launch);                         \
  }

namespace hugoniot::dialect {

/// The limits of a work-group.
inline constexpr int most_threads = 1024;
inline constexpr int local_budget = 64 * 1024;

/// A thread has no vector registers.
inline constexpr int vector_bytes = 0;

/// The shapes of kernels whose items are cells, and of those whose items are whole patches.
inline constexpr Shape cell_items{.threads = 128, .items_per_group = 128};
inline constexpr Shape patch_items{.threads = 32, .items_per_group = 32};

inline constexpr int lanes = HUGONIOT_LANES;

template <int Width, int Height>
__attribute__((flatten)) void call_inlined(const auto& body, int i) {
  if (i < Width * Height) body(i % Width, i / Width);
}

template <int Width, int Height, int Threads, bool Waits = true>
void group_step(const Group& /*group*/, const auto& body) {
#pragma omp parallel for HUGONIOT_IN_TURNS
  for (int first = 0; first < Width * Height; first += lanes) {
    HUGONIOT_EACH_LANE
    for (int lane = 0; lane < lanes; ++lane) call_inlined<Width, Height>(body, first + lane);
  }
}

inline void finish_fetches(const Group& /*group*/) {}

/// Does nothing, since other teams hide the latency.
inline void prefetch(const void* /*address*/) {}

template <class Kernel>
__attribute__((flatten)) void run_inlined(const typename Kernel::Arguments& arguments, Index group,
                                          int thread, Index items) {
  Kernel::run(arguments, {group, thread, items, nullptr});
}

/// Wraps a kernel's arguments, or the runtime would try to map what a pointer argument points to.
template <class Kernel>
struct Passed {
  typename Kernel::Arguments arguments;
};

template <class Kernel>
void start(const Launch& launch) {
  const auto& target = *static_cast<const openmp::Target*>(launch.queue);
  Passed<Kernel> passed{*static_cast<const typename Kernel::Arguments*>(launch.arguments)};
  const Index groups = launch.groups;
  const Index items = launch.items;
  constexpr int threads = Kernel::shape.threads;
  if constexpr (Kernel::shape.is_work_group) {
    const int teams = target.teams_for(groups);
    constexpr Index bytes = round_up(Kernel::shape.local_bytes, openmp::Target::alignment);
    auto* local = static_cast<char*>(target.local);
#pragma omp target teams distribute device(target.device) num_teams(teams) map(to : passed) \
    is_device_ptr(local)
    for (int team = 0; team < teams; ++team) {
      for (Index group = team; group < groups; group += teams) {
        Kernel::run(passed.arguments, {group, 0, items, local + team * bytes});
      }
    }
  } else {
    static_assert(threads % lanes == 0);
#pragma omp target teams distribute parallel for HUGONIOT_IN_TURNS device(target.device) \
    num_teams(target.teams_for(groups)) map(to : passed)
    for (Index first = 0; first < groups * threads; first += lanes) {
      HUGONIOT_EACH_LANE
      for (int lane = 0; lane < lanes; ++lane) {
        run_inlined<Kernel>(passed.arguments, first / threads,
                            static_cast<int>(first % threads) + lane, items);
      }
    }
  }
}

}  // namespace hugoniot::dialect
