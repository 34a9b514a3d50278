// A chain's work-group on a GPU: each batch is a *lane*, and each thread has one task of one lane.
#pragma once

#include "kernels/products/steps.hpp"

namespace hugoniot::products {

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
      return 1024 * count * Tasks / round_up(count * Tasks, 32);
    };
    int best = 1;
    for (int count = 2; count * Tasks <= most_threads; ++count) {
      if (bytes_for(count) > min(74 << 10, dialect::local_budget)) break;
      const bool is_small = bytes_for(count) <= 55 << 10;
      if (filling(count) + (is_small ? 1 : 0) > filling(best)) best = count;
    }
    return best;
  }

  static constexpr int lanes = choose_lanes();
  static constexpr int pitch = pitch_for(lanes);
  static constexpr int threads = min(round_up(lanes * Tasks, 32), most_threads);
  static constexpr int fitting_work_groups = (224 << 10) / bytes_for(lanes);

 public:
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
        group_, [&](int lane, int task) { body(memory_ + lane * pitch, task); });
  }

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
  /// Visits an operand's entries, with neighbouring threads on neighbouring entries to coalesce.
  template <Transfer What>
  void for_entries(const ChainArguments::Operand& operand, const auto& visit) const {
    Real* firsts[lanes];
    HUGONIOT_UNROLL_ALL
    for (int lane = 0; lane < lanes; ++lane) {
      firsts[lane] = first_entry<Real, What>(operand, first_ + min(lane, count_ - 1));
    }
    dialect::group_step<What.rows, What.columns, threads, false>(group_, [&](int row, int column) {
      Real* local = memory_ + (What.offset + row + column * What.pitch);
      HUGONIOT_UNROLL_ALL
      for (int lane = 0; lane < lanes; ++lane) {
        visit(lane, local + lane * pitch, firsts[lane] + (row + column * What.leading));
      }
    });
  }

  const Group& group_;
  Real* memory_;
  Index first_;
  int count_;
};

}  // namespace hugoniot::products
