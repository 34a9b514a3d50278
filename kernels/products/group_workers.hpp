// A chain's work-group on a GPU: each batch is a *lane*, and each thread has one task of one lane.
#pragma once

#include "kernels/products/known_products.hpp"

namespace hugoniot::products {

inline constexpr int warp = 32;

/// Each batch takes `Reals` values of local memory, and has work for about `Tasks` threads.
template <class RealType, int Reals, int Tasks>
class GroupWorkers {
 public:
  using Real = RealType;
  using Value = Real;

 private:
  static constexpr int banks = 128 / sizeof(Real);
  static constexpr int most_threads = min(256, dialect::most_threads);

  /// Returns the distance between `count` lanes that spreads them evenly over the memory banks.
  static constexpr int pitch_for(int count) {
    const int wanted = max(banks / count, 1);
    return count == 1 ? Reals : round_up(Reals - wanted, banks) + wanted;
  }
  static constexpr int bytes_for(int count) {
    return count * pitch_for(count) * static_cast<int>(sizeof(Real));
  }

  /// Returns the number of lanes that fills the warps best and leaves room for three work-groups on
  /// an H100's multiprocessor, or for four if that fills them as well.
  static constexpr int choose_lanes() {
    const auto filling = [](int count) {
      return 1024 * count * Tasks / round_up(count * Tasks, warp);
    };
    int best = 1;
    for (int count = 2; count * Tasks <= most_threads; ++count) {
      if (bytes_for(count) > min(74 << 10, dialect::local_budget)) break;
      const bool is_small = bytes_for(count) <= 55 << 10;
      if (filling(count) + (is_small ? 1 : 0) > filling(best)) best = count;
    }
    return best;
  }

 public:
  static constexpr int lanes = choose_lanes();
  static constexpr int pitch = pitch_for(lanes);
  static constexpr int threads = min(round_up(lanes * Tasks, warp), most_threads);
  static constexpr int fitting_work_groups = (224 << 10) / bytes_for(lanes);
  static constexpr Shape shape{.threads = threads,
                               .items_per_group = lanes,
                               .local_bytes = bytes_for(lanes),
                               .resident_groups = max(min(512 / threads, fitting_work_groups), 1),
                               .is_work_group = true};

  explicit GroupWorkers(const Group& group)
      : group_(group),
        memory_(static_cast<Real*>(group.local)),
        first_(group.index * lanes),
        count_(static_cast<int>(min<Index>(group.items - first_, lanes))) {}

  /// Returns the rows of a task, such that every thread has a task and its sums fit the registers.
  static constexpr int tile_rows(int rows, int columns) {
    return min(divide_up(rows, max(threads / lanes, 1)), max(64 / columns, 1));
  }

  static Value spread(Real value) { return value; }
  static Value multiply_add(Real a, Real b, Real c) { return fma(a, b, c); }

  template <int Count, bool Waits>
  void each(const auto& body) const {
    dialect::group_step<lanes, Count, threads, Waits>(
        group_, [&](int lane, int task) { body(memory_of(lane), task); });
  }

  /// Calls `body(thread)` for whole warps, which find their lanes themselves.
  template <int Count, bool Waits>
  void each_thread(const auto& body) const {
    dialect::group_step<Count, 1, threads, Waits>(group_,
                                                  [&](int thread, int /*row*/) { body(thread); });
  }

  Real* memory_of(int lane) const { return memory_ + lane * pitch; }

  /// Loads an operand into local memory. Lanes past the last batch repeat that batch.
  template <Transfer What>
  void load(const ChainArguments::Operand& operand) const {
    for_entries<What>(operand, [](int /*lane*/, Real* local, const Real* global) {
      dialect::fetch(local, global);
    });
  }

  void finish_loads() const { dialect::finish_fetches(group_); }

  template <Transfer What>
  void store(const ChainArguments::Operand& operand) const {
    for_entries<What>(operand, [this](int lane, const Real* local, Real* global) {
      if (lane < count_) *global = *local;
    });
  }

 private:
  /// Visits an operand's entries. A warp takes a lane, with neighbouring threads on neighbouring
  /// entries, so that its accesses coalesce and their offsets are constants.
  template <Transfer What>
  void for_entries(const ChainArguments::Operand& operand, const auto& visit) const {
    constexpr int size = What.rows * What.columns;
    dialect::group_step<warp, lanes, threads, false>(group_, [&](int first, int lane) {
      Real* local = memory_of(lane) + What.offset;
      Real* global = first_entry<Real, What>(operand, first_ + min(lane, count_ - 1));
      HUGONIOT_UNROLL_ALL
      for (int start = 0; start < size; start += warp) {
        const unsigned n = start + first;
        if (start + warp > size && n >= size) continue;
        const int column = static_cast<int>(n / What.rows);
        visit(lane, local + (n + column * (What.pitch - What.rows)),
              global + (n + column * (What.leading - What.rows)));
      }
    });
  }

  const Group& group_;
  Real* memory_;
  Index first_;
  int count_;
};

}  // namespace hugoniot::products
