// The geometry of curved coordinates and of logarithmic spacing; see `cartesian.hpp` for the terms.
//
// Every factor of a cell is a product of one number for each axis. The host tabulates those, so a
// kernel evaluates no sine or exponential, and every device has the same metric.
#pragma once

#include "kernels/geometry/cartesian.hpp"

namespace hugoniot {

namespace metric {

/// The columns of the metric tables. A row is a cell along one axis. The *scale* s is the factor by
/// which the axis lengthens angles: the radius, sin(theta) or R cos(latitude).
enum Column : unsigned char {
  centre,
  volume,
  /// The area factors of the two faces, and the same times the face's s over the centre's.
  lower_area,
  upper_area,
  lower_moment,
  upper_moment,
  inverse_length,
  scale,
  /// The mean of 1 / s over the cell's volume, and the largest such mean on the level.
  mean_inverse_scale,
  most_inverse_scale,
  /// The centrifugal work from the centre to the upper face, over the squared speed of rotation.
  spin,
  /// The factor by which merging must widen the cell along an angle, and the most cells it merges.
  widening,
  most_merged,
  /// For gradients at the centre: dξ over the length, 1 / s, and (ds / dξ) / s.
  stretch,
  inverse_scale,
  turning,
  /// The same three at the lower face.
  face_stretch,
  face_inverse_scale,
  face_turning,
  /// The sine of the centre, if that is a latitude.
  sine,
  columns
};

/// The number of rows for ghost cells at each end of a level.
inline constexpr int margin = 4;

/// Returns the row of a level's first cell, in the table of an axis with that many coarsest cells.
constexpr int first_row(int cells, int level) {
  return (cells << level) - cells + (2 * level + 1) * margin;
}

}  // namespace metric

/// What a gradient needs to know of the coordinates at a point.
template <class Real>
struct Frame {
  /// Δξ / L along each axis.
  Vector<Real, 3> inverse_width;
  /// For the first two axes, the curvature of the lines along the angles that the axis scales.
  Vector<Real, 2> curvature;
};

/// A cell in the coordinates `Charted::chart()`, which the host knows only at run time.
template <class Charted>
struct Metric : Charted {
  using Charted::chart;

  int level;
  Coordinates cell;

  Metric(const Grid& grid, int of_level, const Coordinates& indices, Charted charted = {})
      : Charted(charted),
        level(of_level),
        cell(indices),
        rows_{row_in(grid, 0), row_in(grid, 1), row_in(grid, 2)},
        stride_(grid.metric_rows),
        last_{(grid.cells[0] << level) - 1, (grid.cells[1] << level) - 1} {}

  /// Returns whether the cell lies at a side of the domain along one of the first two axes.
  bool is_at_side(int side) const { return cell[side / 2] == side % 2 * last_[side / 2]; }

  /// Returns an entry of the row that lies `shift` cells on along the axis.
  double entry(int axis, int column, int shift = 0) const {
    return rows_[axis][column * stride_ + shift];
  }

  double centre(const Grid& grid, int axis) const {
    return chart().varies_along(axis) ? entry(axis, metric::centre)
                                      : grid.uniform_coordinate(axis, cell[axis] + 0.5, level);
  }

  double volume_factor() const {
    return factor(0, metric::volume) * factor(1, metric::volume) * factor(2, metric::volume);
  }
  double area_factor(int axis, int face) const {
    return factor(axis, metric::lower_area + face) * scaled(axis, metric::mean_inverse_scale);
  }
  /// The area factor for a component along an angle that the axis scales. The face's lever arm
  /// enters it, so the angular momentum is conserved.
  double moment_factor(int axis, int face) const {
    return factor(axis, metric::lower_moment + face) * scaled(axis, metric::mean_inverse_scale);
  }
  /// The lever arm of a component along that angle.
  double lever(int angle) const { return scaled(angle, metric::scale); }

  double inverse_width_factor(int axis) const {
    return factor(axis, metric::inverse_length) * scaled(axis, metric::mean_inverse_scale);
  }

  double inverse_length_factor(int axis) const {
    if (!chart().merges_along(axis)) return inverse_width_factor(axis);
    double across = scaled(axis, metric::mean_inverse_scale);
    if (axis == 2 && chart().merges_along(1)) {
      // Near the origin, merging along theta also joins a cell at the pole to wider ones.
      across = min(across, entry(0, metric::mean_inverse_scale) / entry(0, metric::widening) *
                               entry(1, metric::most_inverse_scale));
    }
    return factor(axis, metric::inverse_length) * across / widening(axis);
  }

  /// Returns the most cells that may be merged along an angle.
  double most_merged(int angle) const {
    return entry(chart().scales(angle, 1) ? 1 : 0, metric::most_merged);
  }
  /// Returns the factor by which merging along an angle must widen the cell.
  double widening(int angle) const {
    if (!chart().merges_along(angle)) return 1;
    return min(scaled(angle, metric::widening), most_merged(angle));
  }
  bool is_merged() const { return widening(0) * widening(1) * widening(2) > 1; }

  /// Returns the frame at the lower (0) or upper (1) face along `normal`, or with `none` at the
  /// centre. Both cells at a face get the same bits.
  template <class Real>
  Frame<Real> frame(int normal = none, int face = 0) const {
    const auto at = [&](int axis, int column) {
      return axis == normal ? entry(axis, column + metric::face_stretch - metric::stretch, face)
                            : entry(axis, column);
    };
    const auto inverse_width = [&](int axis) {
      return (chart().varies_along(axis) ? at(axis, metric::stretch) : 1) *
             (chart().scales(axis, 0) ? at(0, metric::inverse_scale) : 1) *
             (chart().scales(axis, 1) ? at(1, metric::inverse_scale) : 1);
    };
    const auto curvature = [&](int axis) {
      return chart().angles_scaled_by(axis) > 0 ? inverse_width(axis) * at(axis, metric::turning)
                                                : 0;
    };
    return {{Real(inverse_width(0)), Real(inverse_width(1)), Real(inverse_width(2))},
            {Real(curvature(0)), Real(curvature(1))}};
  }

 private:
  const double* row_in(const Grid& grid, int axis) const {
    if (!chart().varies_along(axis)) return nullptr;
    return grid.metric + grid.first_metric_row[axis] + metric::first_row(grid.cells[axis], level) +
           cell[axis];
  }

  double factor(int axis, int column) const {
    return chart().varies_along(axis) ? entry(axis, column) : 1;
  }

  /// Returns the product of a column over the axes that scale the angle.
  double scaled(int angle, int column) const {
    return (chart().scales(angle, 0) ? entry(0, column) : 1) *
           (chart().scales(angle, 1) ? entry(1, column) : 1);
  }

  Vector<const double*, 3> rows_;
  Index stride_;
  Vector<int, 2> last_;
};

template <System Kind, int Dim, unsigned Logarithmic, unsigned Merged>
struct FixedChart {
  static constexpr Chart chart() { return {Kind, Dim, Logarithmic, Merged}; }
  static constexpr bool is_uniform() { return false; }
  static constexpr int vector_dim(int /*dim*/) { return chart().vector_dim(); }

  static double coordinate(const Grid& grid, int axis, double cells_in, int level) {
    return chart().is_logarithmic(axis) ? grid.coordinate(axis, cells_in, level)
                                        : grid.uniform_coordinate(axis, cells_in, level);
  }
};

template <System Kind, int Dim, unsigned Logarithmic = 0, unsigned Merged = 0>
using Curvilinear = Metric<FixedChart<Kind, Dim, Logarithmic, Merged>>;

}  // namespace hugoniot
