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

/// It cuts the side into equal parts: the finest cells, unless those are very many.
class SideSurvey {
 public:
  SideSurvey(const Case& spec, int side);

  int side() const { return side_; }
  int parts() const { return parts_; }
  /// Of the finest cells, from this side to the opposite one.
  int rows() const { return spec_.domain.finest_cells(side_ / 2); }
  /// The coordinate along the side that is so many parts from its start.
  double along(double part) const;
  double part_width() const { return along(1) - along(0); }

  /// In the middle of a part, in that row from the side.
  WaterColumn at(int part, int row = 0);

  /// The first row's, or if that is dry any water that a coarse cell there would hold.
  WaterColumn at_side(int part);

  struct Descent {
    /// Towards the side.
    double slope;
    /// Whether the fall stands out from the bed's roughness.
    bool is_steady;
  };
  /// Of the lowest bed in those parts: over the last eighth of the domain, or over the shortest
  /// longer reach in which it falls or rises steadily.
  Descent descent(const std::vector<int>& parts);

 private:
  const Case& spec_;
  int side_;
  int parts_;
  /// The bed, and then the initial values.
  Evaluator values_;
};

}  // namespace hugoniot::analysis
