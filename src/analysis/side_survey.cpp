#include "analysis/side_survey.hpp"

#include <algorithm>

#include "kernels/core/mesh.hpp"

namespace hugoniot::analysis {
namespace {

constexpr int most_parts = 2048;

std::vector<Expression> bed_and_initial(const Case& spec) {
  std::vector<Expression> all{spec.equation.fields[0]};
  all.insert(all.end(), spec.initial.values.begin(), spec.initial.values.end());
  return all;
}

struct Trend {
  double rise;
  /// Kendall's tau: from -1 if all pairs fall to 1 if all rise.
  double agreement;
};

/// Returns the Theil-Sen slope of evenly spaced values. As the median over all pairs, it is robust
/// against a hole or a sill.
Trend trend_of(const std::vector<double>& values) {
  std::vector<double> rises;
  double votes = 0;
  for (int last = 1; last < std::ssize(values); ++last) {
    for (int first = 0; first < last; ++first) {
      rises.push_back((values[last] - values[first]) / (last - first));
      votes += (rises.back() > 0 ? 1 : 0) - (rises.back() < 0 ? 1 : 0);
    }
  }
  if (rises.empty()) return {};
  const auto middle = rises.begin() + std::ssize(rises) / 2;
  std::ranges::nth_element(rises, middle);
  return {*middle, votes / static_cast<double>(rises.size())};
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
  x[axis] = domain.beyond(side_, -(row + 0.5), domain.levels);
  const std::span<const double> values = values_.at(x);
  const bool are_primitives = spec_.initial.are_primitives;
  WaterColumn column{values[0], std::max(values[1] - (are_primitives ? values[0] : 0), 0.0), {}};
  for (int i = 0; i < domain.dim && column.depth > 0; ++i) {
    column.velocity[i] = values[2 + i] / (are_primitives ? 1 : column.depth);
  }
  return column;
}

WaterColumn SideSurvey::at_side(int part) {
  const bool has_coarse_shores = spec_.refinement && !spec_.refinement->conserves;
  const int rows = has_coarse_shores ? 1 << spec_.domain.levels : 1;
  for (int row = 0; row < rows; row += std::max(rows / 16, 1)) {
    if (const WaterColumn column = at(part, row); column.depth > 0) return column;
  }
  return at(part);
}

double SideSurvey::length_of_row(const std::vector<int>& parts) const {
  const Domain& domain = spec_.domain;
  const int axis = side_ / 2;
  if (domain.chart.is_uniform()) return domain.finest_spacing(axis);
  Position x{};
  x[1 - axis] = along(parts.empty() ? 0.5 : parts[parts.size() / 2] + 0.5);
  x[axis] = domain.beyond(side_, -1, domain.levels);
  return std::abs(x[axis] - domain.plane_of(side_)) * domain.length_of_unit(axis, x);
}

SideSurvey::Descent SideSurvey::descent(const std::vector<int>& parts) {
  const auto thalweg = [&](int row) {
    double lowest = HUGE_VAL;
    for (const int part : parts) lowest = std::min(lowest, at(part, row).bed);
    return lowest;
  };
  for (int reach = std::max(rows() / 8, 8);; reach *= 2) {
    const int stride = divide_up(std::min(reach, rows()), 32);
    std::vector<double> beds;
    for (int row = 0; row < std::min(reach, rows()); row += stride) beds.push_back(thalweg(row));
    const auto [rise, agreement] = trend_of(beds);
    const double slope = rise / (stride * length_of_row(parts));
    if (std::abs(agreement) > 0.8 || reach >= rows()) return {slope, agreement > 0.6};
  }
}

}  // namespace hugoniot::analysis
