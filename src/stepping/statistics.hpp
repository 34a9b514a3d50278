// What the summary says of a state.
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
  /// By column.
  std::vector<VariableStatistics> variables;
  Bits checksum = 0;

  /// Of the first so many variables.
  std::vector<double> totals(int count) const;
};

/// Gathers the variables' tallies; the result does not depend on their order.
class TallySums {
 public:
  explicit TallySums(int variables) : sums_(variables) {}

  /// Those of each variable in turn, for any number of patches or elements.
  void add(const std::vector<Tally>& tallies);
  /// The tallies count a volume of `unit` as one, and the domain has `units` of them. Collective.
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
