// A work-group: threads that share memory and loop over rectangles of indices together.
#pragma once

#include "kernels/core/arguments.hpp"

namespace hugoniot::lines {

inline constexpr bool is_alone = dialect::cell_items.threads == 1;

/// The memory budget of a work-group. It fits a CPU's L2 cache, and lets a GPU's multiprocessor
/// hold several work-groups.
inline constexpr int comfortable_bytes =
    is_alone ? 256 << 10 : min(44 << 10, dialect::local_budget);
/// The larger budget for GPU kernels that gain from it. An H100 multiprocessor still holds two.
inline constexpr int ample_bytes = min(112 << 10, dialect::local_budget);

template <class Real>
inline constexpr int cache_line = 64 / sizeof(Real);

/// The padding between the components' arrays, so that on a CPU they use different cache sets.
template <class Real>
inline constexpr int padding = is_alone ? cache_line<Real> : 0;

/// Marks a layout for the batched flavour, whose work-groups use no local memory.
template <class Layout>
struct Batched : Layout {};

template <class Layout>
inline constexpr bool is_batched = false;
template <class Layout>
inline constexpr bool is_batched<Batched<Layout>> = true;

/// A work-group with `Reals` reals, in local memory if they fit and otherwise in the launch's
/// temporaries. Each item has `Parts` work-groups, whose loops have about `Work` iterations.
template <class Layout, Index Reals, int Work, int Parts = 1>
class WorkGroup {
  using Real = typename Layout::Real;
  static constexpr Index bytes = round_up<Index>(Reals * Index{sizeof(Real)}, 64);
  static constexpr bool is_local =
      !is_batched<Layout> && bytes <= (is_alone ? 64 << 20 : dialect::local_budget);
  static constexpr int threads =
      is_alone ? 1 : min(round_up(Work, 32), min(256, dialect::most_threads));

 public:
  static constexpr Shape shape{.threads = threads,
                               .groups_per_item = Parts,
                               .local_bytes = is_local ? static_cast<int>(bytes) : 0,
                               .is_work_group = true,
                               .temporary_bytes = is_local ? 0 : Parts * bytes};

  /// Returns the shape with launch bounds that let a multiprocessor hold that many threads.
  static constexpr Shape shape_for(int resident_threads) {
    Shape bounded = shape;
    bounded.resident_groups = max(resident_threads / threads, 1);
    return bounded;
  }

  WorkGroup(const LineArguments& arguments, const Group& group)
      : group_(group),
        item_(arguments.first_item + group.index / Parts),
        memory_(static_cast<Real*>(is_local ? group.local
                                            : static_cast<char*>(arguments.temporaries) +
                                                  group.index * bytes)) {}

  Index item() const { return item_; }
  int part() const { return static_cast<int>(group_.index % Parts); }
  Real* memory() const { return memory_; }

  /// Calls `body(x, y)` over the rectangle, and ends with a barrier if `Waits`. A CPU vectorises
  /// along x.
  template <int Width, int Height = 1, bool Waits = true>
  void each(const auto& body) const {
    dialect::group_step<Width, Height, threads, Waits>(group_, body);
  }

  /// Returns whether the test holds anywhere in the rectangle. `flag` must point into the
  /// work-group's memory.
  template <int Width, int Height = 1>
  bool any(Real* flag, const auto& test) const {
    each<1>([&](int, int) { *flag = 0; });
    each<Width, Height>([&](int x, int y) {
      if (test(x, y)) *flag = 1;
    });
    const bool found = *flag != 0;
    each<1>([](int, int) {});  // All must have read it before it is used again.
    return found;
  }

 private:
  const Group& group_;
  Index item_;
  Real* memory_;
};

/// These return the two axes other than `axis`, in ascending order.
constexpr int first_across(int axis) { return axis == 0 ? 1 : 0; }
constexpr int second_across(int axis) { return axis == 2 ? 1 : 2; }

/// Returns the coordinates of the point at `along` on the line (u, v) of the axis.
constexpr Coordinates on_line(int axis, int along, int u, int v) {
  return {axis == 0 ? along : u, axis == 0 ? u : axis == 1 ? along : v, axis == 2 ? along : v};
}

template <int Value>
struct Axis {
  static constexpr int value = Value;
};

/// Calls `visit` with each `Axis`, as a type.
template <int Dim>
void for_axes(const auto& visit) {
  visit(Axis<0>{});
  if constexpr (Dim > 1) visit(Axis<1>{});
  if constexpr (Dim > 2) visit(Axis<2>{});
}

/// Returns sum + factor * term, with one rounding.
template <class Real, int Size>
Vector<Real, Size> plus(Vector<Real, Size> sum, Real factor, const Vector<Real, Size>& term) {
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < Size; ++k) sum[k] = fma(factor, term[k], sum[k]);
  return sum;
}

auto choose(bool condition, auto then, auto otherwise) { return condition ? then : otherwise; }

/// Selects between two structs member by member, which keeps a vector loop free of branches.
template <class Real, class T>
T select(const auto& condition, const T& then, const T& otherwise) {
  T result;
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < static_cast<int>(sizeof(T) / sizeof(Real)); ++k) {
    const Real a = reinterpret_cast<const Real*>(&then)[k];
    const Real b = reinterpret_cast<const Real*>(&otherwise)[k];
    reinterpret_cast<Real*>(&result)[k] = choose(condition, a, b);
  }
  return result;
}

}  // namespace hugoniot::lines
