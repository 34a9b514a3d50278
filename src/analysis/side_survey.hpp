// The bed and the initial water along a side of a shallow water case.
#pragma once

#include "case/evaluator.hpp"

namespace hugoniot::analysis {

struct WaterColumn {
  double bed;
  double depth;
  std::array<double, 2> velocity;

  double surface() const { return bed + depth; }
};

/// Samples a side in equal parts, which are the finest cells unless those are very many.
class SideSurvey {
 public:
  SideSurvey(const Case& spec, int side);

  int side() const { return side_; }
  int parts() const { return parts_; }
  /// Returns the number of finest cells from this side to the opposite one.
  int rows() const { return spec_.domain.finest_cells(side_ / 2); }
  /// Returns the coordinate along the side that lies `part` parts from its start.
  double along(double part) const;
  double part_width() const { return along(1) - along(0); }

  /// Returns the column in the middle of a part, `row` cells in from the side.
  WaterColumn at(int part, int row = 0);

  /// Returns the first row's column, or if that is dry, any water that a coarse cell would hold.
  WaterColumn at_side(int part);

  struct Descent {
    /// The bed's slope, positive if it falls towards the side.
    double slope;
    /// Whether the fall stands out from the bed's roughness.
    bool is_steady;
  };
  /// Returns the descent of the lowest bed in those parts, over the last eighth of the domain or
  /// over the shortest longer reach in which it falls or rises steadily.
  Descent descent(const std::vector<int>& parts);

 private:
  double length_of_row(const std::vector<int>& parts) const;

  const Case& spec_;
  int side_;
  int parts_;
  /// Evaluates the bed, and then the initial values.
  Evaluator values_;
};

}  // namespace hugoniot::analysis
