// A chain's work-group on a CPU: one thread, whose vectors hold the same entry of several batches.
#pragma once

// Vector types have no `fma`, so allow contraction. Every lane is rounded alike, so the results
// still do not depend on how the batches are shared out.
#ifdef __clang__
#pragma clang fp contract(fast)
#else
#pragma GCC optimize("fp-contract=fast")
#endif

#include "kernels/products/known_products.hpp"
#include "kernels/products/lookahead.hpp"

namespace hugoniot::products {

using Floats __attribute__((vector_size(dialect::vector_bytes))) = float;
using Doubles __attribute__((vector_size(dialect::vector_bytes))) = double;

/// Each batch takes `Reals` values of local memory.
template <class RealType, int Reals, int /*Tasks*/>
class VectorWorkers {
 public:
  using Real = RealType;
  using Value = typename Choice<sizeof(Real) == 4, Floats, Doubles>::Type;

  static constexpr int lanes = sizeof(Value) / sizeof(Real);
  static constexpr Shape shape{.items_per_group = lanes, .local_bytes = Reals * int{sizeof(Value)}};

  explicit VectorWorkers(const Group& group)
      : memory_(static_cast<Value*>(group.local)),
        first_(group.index * lanes),
        count_(static_cast<int>(min<Index>(group.items - first_, lanes))),
        batches_(group.items) {}

  /// Registers the next group's loads, and this group's stores, for prefetching.
  template <Transfer What>
  void expect(Load<What> /*part*/, const ChainArguments& arguments) {
    expect<What>(arguments.operands[What.operand], first_ + lanes);
  }
  template <Transfer What>
  void expect(Store<What> /*part*/, const ChainArguments& arguments) {
    expect<What>(arguments.operands[What.operand], first_);
  }
  void expect(const auto& /*step*/, const ChainArguments& /*arguments*/) {}

  /// Sets the number of cache lines to prefetch during the next step.
  void fetch_meanwhile(Index lines) { lines_ = static_cast<int>(lines); }

  /// Returns the rows of a task, such that its sums, a column of the left factor and an entry of
  /// the right factor fit the registers.
  static constexpr int tile_rows(int rows, int columns) {
    constexpr int registers = dialect::vector_bytes == 64 ? 32 : 16;
    return divide_up(rows, divide_up(rows, max((registers - 1) / (columns + 1), 1)));
  }

  static Value spread(Real value) { return value - Value{}; }
  static Value spread(Value value) { return value; }
  static Value multiply_add(auto a, auto b, Value c) { return spread(a) * spread(b) + c; }

  /// Hides a table from the optimiser. If GCC knows the entries, it stores a whole vector for each,
  /// and they overflow the first-level cache.
  static const Real* hidden(const Real* table) {
    asm volatile("" : "+r"(table));
    return table;
  }

  template <int Count, bool /*Waits*/>
  __attribute__((noinline, flatten)) void each(const auto& body) const {
    HUGONIOT_ROLLED
    for (int task = 0; task < Count; ++task) {
      ahead_.fetch(divide_up(lines_, Count));
      body(memory_, task);
    }
  }

  /// Loads an operand into local memory. Lanes past the last batch repeat that batch.
  template <Transfer What>
  void load(const ChainArguments::Operand& operand) const {
    for_runs<What>(operand, [](Value* local, Real* const* global, int first, int count) {
      load_run(local, global, first, count);
    });
  }

  void finish_loads() const {}

  /// Stores a result. Lanes past the last batch hold that batch's result, and store it again.
  template <Transfer What>
  void store(const ChainArguments::Operand& operand) const {
    for_runs<What>(operand, [](const Value* local, Real* const* global, int first, int count) {
      store_run(local, global, first, count);
    });
  }

 private:
  template <Transfer What>
  void expect(const ChainArguments::Operand& operand, Index first) {
    constexpr Index reals = Index{What.leading} * (What.columns - 1) + What.rows;
    // Skip a rectangle whose span is mostly gaps.
    if (reals > Index{4} * What.rows * What.columns) return;
    for (Index batch = first; batch < min(first + lanes, batches_); ++batch) {
      ahead_.add(first_entry<Real, What>(operand, batch), reals * sizeof(Real));
    }
  }

  /// Visits each run of entries that are consecutive both in the operand and in local memory.
  template <Transfer What>
  void for_runs(const ChainArguments::Operand& operand, const auto& visit) const {
    Real* firsts[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      firsts[lane] = first_entry<Real, What>(operand, first_ + min(lane, count_ - 1));
    }
    constexpr bool is_one = What.leading == What.rows && What.pitch == What.rows;
    for (int column = 0; column < (is_one ? 1 : What.columns); ++column) {
      visit(memory_ + (What.offset + column * What.pitch), firsts, column * What.leading,
            is_one ? What.rows * What.columns : What.rows);
    }
  }

  /// Transposes a run into the lanes in square blocks, the last of which overlaps the one before.
  __attribute__((noinline, flatten)) static void load_run(Value* local, Real* const* global,
                                                          int first, int count) {
    for (int n = 0; count < lanes && n < count; ++n) {
      for (int lane = 0; lane < lanes; ++lane) local[n][lane] = global[lane][first + n];
    }
    for (int n = 0; count >= lanes && n < count; n += lanes) {
      const int start = min(n, count - lanes);
      Value square[lanes];
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < lanes; ++i) {
        __builtin_memcpy(&square[i], global[i] + first + start, sizeof(Value));
      }
      transpose(square);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < lanes; ++i) local[start + i] = square[i];
    }
  }

  __attribute__((noinline, flatten)) static void store_run(const Value* local, Real* const* global,
                                                           int first, int count) {
    for (int n = 0; count < lanes && n < count; ++n) {
      for (int lane = 0; lane < lanes; ++lane) global[lane][first + n] = local[n][lane];
    }
    for (int n = 0; count >= lanes && n < count; n += lanes) {
      const int start = min(n, count - lanes);
      Value square[lanes];
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < lanes; ++i) square[i] = local[start + i];
      transpose(square);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < lanes; ++i) {
        __builtin_memcpy(global[i] + first + start, &square[i], sizeof(Value));
      }
    }
  }

  /// Transposes by interleaving the upper rows with the lower, once for each bit of a row's number.
  static void transpose(Value (&square)[lanes]) {
    HUGONIOT_UNROLL_ALL
    for (int done = 1; done < lanes; done *= 2) {
      Value next[lanes];
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < lanes / 2; ++i) {
        next[2 * i] = interleave<0>(square[i], square[i + lanes / 2]);
        next[2 * i + 1] = interleave<lanes / 2>(square[i], square[i + lanes / 2]);
      }
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < lanes; ++i) square[i] = next[i];
    }
  }

  /// Interleaves the halves of two vectors that begin at `First`.
  template <int First, int... Taken>
  static Value interleave(Value a, Value b) {
    constexpr int next = First + sizeof...(Taken) / 2;
    if constexpr (sizeof...(Taken) == lanes) {
      return __builtin_shufflevector(a, b, Taken...);
    } else {
      return interleave<First, Taken..., next, lanes + next>(a, b);
    }
  }

  Value* memory_;
  Index first_;
  int count_;
  Index batches_;
  mutable Lookahead<2 * most_operands * lanes> ahead_;
  int lines_ = 0;
};

/// The kernel for CPUs, in which each step prefetches in proportion to its work.
template <class Real, int Reals, int Tasks, class... Parts>
struct Fused<VectorWorkers<Real, Reals, Tasks>, Parts...> {
  using WorkGroup = VectorWorkers<Real, Reals, Tasks>;
  using Arguments = ChainArguments;
  static constexpr Shape shape = WorkGroup::shape;

  static constexpr Cost all = Cost::sum({cost_of<Parts>...});
  /// The cache lines to prefetch, with an eighth more since runs begin and end within lines.
  static constexpr Index lines =
      all.reals * Index{sizeof(typename WorkGroup::Value)} / dialect::cache_line_bytes * 9 / 8;

  template <class Part>
  static void run_part(WorkGroup& work_group, const Arguments& arguments) {
    work_group.fetch_meanwhile(divide_up(lines * cost_of<Part>.work, max<Index>(all.work, 1)));
    Part::run(work_group, arguments);
  }

  static void run(const Arguments& arguments, const Group& group) {
    WorkGroup work_group(group);
    // Arrays, since Clang limits the length of a fold expression.
    [[maybe_unused]] const int first[]{(work_group.expect(Parts{}, arguments), 0)...};
    [[maybe_unused]] const int in_order[]{(run_part<Parts>(work_group, arguments), 0)...};
  }
};

}  // namespace hugoniot::products
