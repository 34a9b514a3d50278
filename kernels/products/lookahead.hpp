// Software prefetching for chains on a CPU. The steps work on a local copy of the operands and
// would leave the memory bus idle, so each task prefetches a little of what comes next.
#pragma once

#include "kernels/products/steps.hpp"

namespace hugoniot::products {

/// The rough number of values that a part of a chain moves for one batch, and of its multiply-adds.
struct Cost {
  Index reals = 0;
  Index work = 0;

  template <int Count>
  static constexpr Cost sum(const Cost (&costs)[Count]) {
    Cost all;
    for (const Cost& cost : costs) all = {all.reals + cost.reals, all.work + cost.work};
    return all;
  }
};

template <class Part>
inline constexpr Cost cost_of{};
template <template <Transfer> class Move, Transfer What>
inline constexpr Cost cost_of<Move<What>>{.reals = Index{What.rows} * What.columns};
template <template <class> class Kind, class Step>
inline constexpr Cost cost_of<Kind<Step>>{.work = Index{Step::term.rows} * Step::term.columns *
                                                  max(Step::term.depth, 1)};

template <int MostRuns>
class Lookahead {
 public:
  void add(const void* start, Index bytes) {
    const char* first = static_cast<const char*>(start);
    // A small operand shares its cache lines with the next batch's, so merge the ranges.
    if (count_ > 0 && first >= runs_[count_ - 1].next && first <= runs_[count_ - 1].end + line) {
      runs_[count_ - 1].end = first + bytes;
    } else {
      runs_[count_++] = {first - reinterpret_cast<Bits>(first) % line, first + bytes};
    }
  }

  void fetch(int lines) {
    for (; done_ < count_; ++done_) {
      const char* next = runs_[done_].next;
      for (; next < runs_[done_].end && lines > 0; next += line, --lines) dialect::prefetch(next);
      runs_[done_].next = next;
      if (lines == 0) return;
    }
  }

 private:
  static constexpr int line = dialect::cache_line_bytes;

  struct Run {
    const char* next;
    const char* end;
  };

  Run runs_[MostRuns];
  int count_ = 0;
  int done_ = 0;
};

}  // namespace hugoniot::products
