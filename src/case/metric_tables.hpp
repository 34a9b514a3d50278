// The metric of a mesh that is not uniform; see `kernels/geometry/curvilinear.hpp`.
#pragma once

#include <span>

#include "case/domain.hpp"
#include "kernels/geometry/curvilinear.hpp"

namespace hugoniot {

/// Returns how many cells along the angle a merged group should span at most. It is 1 unless the
/// domain reaches an axis, an origin or a pole near which those cells become narrow.
int cells_worth_merging(const Domain& domain, int angle, int level = 0);

/// For each axis that scales angles, the width to which merging may bring the cells along them, as
/// a fraction of the widest cell's.
using MergingLimits = std::array<double, 2>;

class MetricTables {
 public:
  MetricTables(const Domain& domain, MergingLimits limits);

  std::span<const double> values() const { return values_; }
  /// Returns a bit for each angle along which some cells are merged.
  unsigned merged() const { return merged_; }
  /// Points a grid to the tables in the host's memory.
  void enter_in(Grid& grid) const;

 private:
  void add_level(const Domain& domain, int axis, int level);
  void add_merging(const Domain& domain, int axis, int level, double limit);
  std::span<double> column(const Domain& domain, int axis, int level, int number);

  std::array<int, 3> first_rows_{};
  int rows_ = 0;
  std::vector<double> values_;
  unsigned merged_ = 0;
};

struct ChartOfDomain {
  Chart value;

  const Chart& chart() const { return value; }
};

/// The geometry of a cell, for the host.
using CellMetric = Metric<ChartOfDomain>;

}  // namespace hugoniot
