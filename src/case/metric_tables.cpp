#include "case/metric_tables.hpp"

#include <numbers>

namespace hugoniot {
namespace {

using std::numbers::pi;

/// One axis on one level. Places are counted in cells from the lower end.
class AxisMetric {
 public:
  AxisMetric(const Domain& domain, int axis, int level)
      : domain_(domain),
        axis_(axis),
        level_(level),
        cells_(domain.cells[axis] << level),
        angles_(domain.chart.angles_scaled_by(axis)),
        is_latitude_(angles_ > 0 && axis == 1),
        unit_(domain.length_of_unit(axis, {1, 0, 0})),
        step_(std::ldexp(domain.spacing(axis), -level)),
        mean_volume_(volume_between(0, cells_) / cells_) {}

  /// Returns a cell's row, without the columns that depend on the other rows.
  std::array<double, metric::columns> row(int cell) const {
    using namespace metric;  // NOLINT(google-build-using-namespace): the columns' names
    std::array<double, columns> row{};
    const double middle = cell + 0.5;
    row[centre] = x(middle);
    row[scale] = s(middle);
    row[sine] = std::sin(row[centre] * std::numbers::pi / 180);
    const double lower = area(cell);
    const double upper = area(cell + 1);
    if (angles_ > 0) row[spin] = (upper - lower) / (angles_ * (upper + lower));
    row[widening] = row[most_merged] = 1;
    set_frame(&row[stretch], middle, 1);
    set_frame(&row[face_stretch], cell, 0.5);
    if (cell < 0 || cell >= cells_) return row;
    const double size = volume_between(cell, cell + 1);
    row[volume] = size / mean_volume_;
    row[lower_area] = lower * step_ / size;
    row[upper_area] = upper * step_ / size;
    row[lower_moment] = row[lower_area] * s(cell) / s(middle);
    row[upper_moment] = row[upper_area] * s(cell + 1) / s(middle);
    // Beside the axis, a face is large for its cell, and more so with its lever arm.
    row[inverse_length] =
        (row[lower_area] + row[upper_area] + row[lower_moment] + row[upper_moment]) / 4;
    const double across = angles_ == 2 ? (s(cell) + s(cell + 1)) / 2 : 1;
    row[mean_inverse_scale] = across * length(cell, cell + 1) / size;
    return row;
  }

 private:
  /// This counts from the nearer end, which keeps the ends and a mirror symmetry exact.
  double x(double place) const {
    return 2 * place <= cells_ ? domain_.beyond(side_of(axis_, false), -place, level_)
                               : domain_.beyond(side_of(axis_, true), place - cells_, level_);
  }

  /// Returns the angle from the nearer pole, which is negative beyond it.
  double from_pole(double place) const {
    const double half_turn = domain_.half_turn();
    const bool is_lower = 2 * place <= cells_;
    const double south = domain_.chart.system == System::geographic ? -90 : 0;
    const double end = domain_.plane_of(side_of(axis_, !is_lower));
    const double own =
        is_lower ? end - south + place * step_ : south + half_turn - end + (cells_ - place) * step_;
    return own * pi / half_turn;
  }

  /// Returns the scale: the length of a unit of the angles that the axis scales.
  double s(double place) const {
    if (angles_ == 0) return 1;
    return is_latitude_ ? unit_ * std::sin(from_pole(place)) : x(place);
  }

  double area(double place) const { return std::pow(std::abs(s(place)), angles_); }

  double length(double from, double to) const {
    if (domain_.chart.is_logarithmic(axis_)) {
      return x(from) * std::expm1(std::ldexp(domain_.growth(axis_), -level_) * (to - from));
    }
    return unit_ * step_ * (to - from);
  }

  double volume_between(double from, double to) const {
    const double a = s(from);
    const double b = s(to);
    if (is_latitude_) {
      const double half = step_ * (to - from) * pi / domain_.half_turn() / 2;
      return length(from, to) * s((from + to) / 2) * std::sin(half) / half;
    }
    return length(from, to) * (angles_ == 2 ? (a * a + a * b + b * b) / 3 : (a + b) / 2);
  }

  /// Sets the three columns for gradients from the cells that lie `reach` to either side. They are
  /// differences like the gradients themselves, so that a rigid rotation has no stress.
  void set_frame(double* columns, double place, double reach) const {
    const double below = s(place - reach);
    const double above = s(place + reach);
    const double here = reach == 1 ? s(place) : (below + above) / 2;
    columns[0] = 2 * reach * step_ / length(place - reach, place + reach);
    if (here == 0) return;
    columns[1] = 1 / here;
    columns[2] = (above - below) / (2 * reach * step_ * here);
  }

  const Domain& domain_;
  int axis_;
  int level_;
  int cells_;
  int angles_;
  bool is_latitude_;
  /// The length of a unit of the coordinate, without the factor of any other axis.
  double unit_;
  double step_;
  double mean_volume_;
};

/// Returns whether an end of the axis lies within two of the coarsest cells of the axis of
/// rotation.
bool nears_axis(const Domain& domain, int axis) {
  const auto crosses = [&](bool upper) {
    const double x = domain.beyond(side_of(axis, upper), 2);
    if (domain.chart.system == System::geographic) return std::abs(x) > 90;
    return x < 0 || (axis == 1 && x > pi);
  };
  return crosses(false) || crosses(true);
}

/// Returns the largest group that divides a patch, or 1 if there is none.
int largest_group(const Domain& domain, int angle, int level) {
  int size = std::min(cells_worth_merging(domain, angle, level), domain.patch);
  while (domain.patch % size != 0) --size;
  return size >= fewest_merged ? size : 1;
}

}  // namespace

int cells_worth_merging(const Domain& domain, int angle, int level) {
  const auto narrows = [&](int axis) {
    return domain.chart.scales(angle, axis) && nears_axis(domain, axis);
  };
  if (angle >= domain.dim || !(narrows(0) || narrows(1))) return 1;
  // A line follows the turning of a vector's components over an eighth of a circle.
  const double cells = std::ldexp(domain.half_turn() / 4 / domain.spacing(angle), level);
  return static_cast<int>(std::clamp(cells * (1 + 1e-9), 1.0, 1024.0));
}

MetricTables::MetricTables(const Domain& domain, MergingLimits limits) {
  for (int axis = 0; axis < domain.dim; ++axis) {
    first_rows_[axis] = rows_;
    if (!domain.chart.varies_along(axis)) continue;
    rows_ += metric::first_row(domain.cells[axis], domain.levels + 1) - metric::margin;
  }
  values_.resize(std::size_t{metric::columns} * rows_);
  for (int axis = 0; axis < domain.dim; ++axis) {
    for (int level = 0; domain.chart.varies_along(axis) && level <= domain.levels; ++level) {
      add_level(domain, axis, level);
      if (domain.chart.angles_scaled_by(axis) > 0) add_merging(domain, axis, level, limits[axis]);
    }
  }
}

void MetricTables::enter_in(Grid& grid) const {
  grid.metric = values_.data();
  grid.metric_rows = rows_;
  std::ranges::copy(first_rows_, grid.first_metric_row);
}

std::span<double> MetricTables::column(const Domain& domain, int axis, int level, int number) {
  const Index first = first_rows_[axis] + metric::first_row(domain.cells[axis], level);
  return std::span(values_).subspan(Index{number} * rows_ + first, domain.cells[axis] << level);
}

void MetricTables::add_level(const Domain& domain, int axis, int level) {
  const AxisMetric along(domain, axis, level);
  const std::span<double> first = column(domain, axis, level, 0);
  for (int cell = -metric::margin; cell < std::ssize(first) + metric::margin; ++cell) {
    for (Index number = 0; const double entry : along.row(cell)) {
      first.data()[number++ * rows_ + cell] = entry;
    }
  }
  const double most = std::ranges::max(column(domain, axis, level, metric::mean_inverse_scale));
  std::ranges::fill(column(domain, axis, level, metric::most_inverse_scale), most);
}

/// Widens every cell to the width that the largest group gives the narrowest one.
void MetricTables::add_merging(const Domain& domain, int axis, int level, double limit) {
  const Chart& chart = domain.chart;
  const int angle = axis == 0 && chart.system == System::spherical ? 1 : chart.azimuth();
  const int most = largest_group(domain, angle, level);
  std::ranges::fill(column(domain, axis, level, metric::most_merged), most);
  if (most == 1 || !nears_axis(domain, axis)) return;
  const std::span<double> inverses = column(domain, axis, level, metric::mean_inverse_scale);
  const auto [least, largest] = std::ranges::minmax(inverses);
  const double width = std::min(most / largest, limit / least);
  const std::span<double> widening = column(domain, axis, level, metric::widening);
  for (std::size_t cell = 0; cell < inverses.size(); ++cell) {
    widening[cell] = std::max(width * inverses[cell], 1.0);
  }
  if (width * largest <= 1) return;
  for (int each = 0; each < domain.dim; ++each) {
    if (chart.scales(each, axis)) merged_ |= 1U << each;
  }
}

}  // namespace hugoniot
