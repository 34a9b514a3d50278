// The totals, extrema and error norms of a state, for the summary.
#pragma once

#include <cmath>
#include <vector>

#include "base/exact_sum.hpp"
#include "kernels/core/arguments.hpp"

namespace hugoniot {

struct VariableStatistics {
  double total = 0;
  double min = 0;
  double max = 0;
  double l1 = 0;
  double l2 = 0;
  double linf = 0;
};

struct Statistics {
  /// The statistics of each variable, by column.
  std::vector<VariableStatistics> variables;
  Bits checksum = 0;

  /// Returns the totals of the first `count` variables.
  std::vector<double> totals(int count) const;
};

/// Gathers the variables' tallies; the result does not depend on their order.
class TallySums {
 public:
  explicit TallySums(int variables) : sums_(variables) {}

  /// Adds the tallies of any number of patches or elements, each with one tally per variable.
  void add(const std::vector<Tally>& tallies);
  /// Merges all ranks. Tallies count a volume `unit` as 1, and the domain has `units`. Collective.
  Statistics of_all_ranks(double unit, double units);

 private:
  struct Sums {
    ExactSum total;
    ExactSum error_sum;
    ExactSum error_squares;
    double min = HUGE_VAL;
    double max = -HUGE_VAL;
    double error_max = 0;
  };

  std::vector<Sums> sums_;
  Bits checksum_ = 0;
};

}  // namespace hugoniot
