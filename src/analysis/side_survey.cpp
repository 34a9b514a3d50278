#include "analysis/side_survey.hpp"

#include "kernels/mesh.hpp"

namespace hugoniot::analysis {
namespace {

constexpr int most_parts = 2048;

std::vector<Expression> bed_and_initial(const Case& spec) {
  std::vector<Expression> all{spec.equation.fields[0]};
  all.insert(all.end(), spec.initial.values.begin(), spec.initial.values.end());
  return all;
}

}  // namespace

SideSurvey::SideSurvey(const Case& spec, int side)
    : spec_(spec),
      side_(side),
      parts_(std::min(spec.domain.finest_cells(1 - side / 2), most_parts)),
      values_(spec, bed_and_initial(spec)) {}

double SideSurvey::along(double part) const {
  const int axis = 1 - side_ / 2;
  return std::lerp(spec_.domain.lower[axis], spec_.domain.upper[axis], part / parts_);
}

WaterColumn SideSurvey::at(int part, int row) {
  const Domain& domain = spec_.domain;
  const int axis = side_ / 2;
  Vector3 x{};
  x[1 - axis] = along(part + 0.5);
  x[axis] = (side_ % 2 == 0 ? domain.lower : domain.upper)[axis] -
            outwards(side_) * (row + 0.5) * domain.finest_spacing(axis);
  const std::span<const double> values = values_.at(x);
  const bool are_primitives = spec_.initial.are_primitives;
  WaterColumn column{values[0], std::max(values[1] - (are_primitives ? values[0] : 0), 0.0), {}};
  for (int i = 0; i < domain.dim && column.depth > 0; ++i) {
    column.velocity[i] = values[2 + i] / (are_primitives ? 1 : column.depth);
  }
  return column;
}

WaterColumn SideSurvey::at_side(int part) {
  const bool has_coarse_shores = spec_.refinement && !spec_.refinement->follows_edges;
  const int rows = has_coarse_shores ? 1 << spec_.domain.levels : 1;
  for (int row = 0; row < rows; row += std::max(rows / 16, 1)) {
    if (const WaterColumn column = at(part, row); column.depth > 0) return column;
  }
  return at(part);
}

SideSurvey::Descent SideSurvey::descent(const std::vector<int>& parts) {
  const int last = std::min(std::max(rows() / 8, 2), rows() - 1);
  const int steps = std::min(last, 16);
  const auto thalweg = [&](int step) {
    double lowest = HUGE_VAL;
    for (const int part : parts) lowest = std::min(lowest, at(part, step * last / steps).bed);
    return lowest;
  };
  std::vector<double> beds(steps + 1);
  int rises = 0;
  for (int step = 0; step <= steps; ++step) {
    beds[step] = thalweg(step);
    if (step > 0 && beds[step] > beds[step - 1]) ++rises;
  }
  return {(beds.back() - beds[0]) / (last * spec_.domain.finest_spacing(side_ / 2)),
          8 * rises >= 7 * steps};
}

}  // namespace hugoniot::analysis
