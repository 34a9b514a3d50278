// Series and rasters, as expressions read them.
//
// The case's constants are followed by each table's offset in the same array. A table holds the
// numbers of nodes along three axes, their coordinates axis by axis, and the values with the first
// axis running fastest. A negative number of nodes selects nearest-neighbour interpolation.
//
// A raster is a *mosaic* of such tables: the number of its tiles, its value outside them, and a
// `Tile` for each. The last tile that has a value at a point gives it.
#pragma once

#include <hugoniot/table.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot::lookup {

inline const double* table_at(const double* constants, int number) {
  return constants + static_cast<Index>(constants[number]);
}

/// Where a point lies among a table's nodes.
struct Spot {
  Bracket at[3];
  Index strides[4] = {1};
  const double* values;

  Spot(const double* table, const Point<3>& x) : values(table + 3) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto count = static_cast<Index>(fabs(table[axis]));
      at[axis] = bracket(values, count, x[axis]);
      if (table[axis] < 0) at[axis] = {at[axis].node + (at[axis].fraction < 0.5 ? 0 : 1), 0};
      strides[axis + 1] = strides[axis] * count;
      values += count;
    }
  }

  /// Interpolates between the nodes that have values. It is NaN if the nearest node is a hole.
  double beside_hole() const {
    double sum = 0;
    double weights = 0;
    const int corners = at[2].fraction == 0 ? 4 : 8;
    for (int corner = 0; corner < corners; ++corner) {
      double weight = 1;
      Index node = 0;
      bool is_nearest = true;
      for (int axis = 0; axis < 3; ++axis) {
        const int above = corner >> axis & 1;
        weight *= above != 0 ? at[axis].fraction : 1 - at[axis].fraction;
        is_nearest &= (above != 0) == (at[axis].fraction >= 0.5);
        node += (at[axis].node + above) * strides[axis];
      }
      if (weight == 0) continue;
      if (is_nan(values[node]) && is_nearest) return values[node];
      if (is_nan(values[node])) continue;
      sum += weight * values[node];
      weights += weight;
    }
    return sum / weights;
  }

  static bool is_nan(double value) {
    return value != value;  // NOLINT(misc-redundant-expression): true only for NaN
  }
};

/// Interpolates linearly along each axis, and extrapolates as a constant beyond the outer nodes.
inline double in_table(const double* table, const Point<3>& x) {
  const Spot spot(table, x);
  return interpolate<2>(spot.values, spot.at, spot.strides);
}

/// The rectangle in which a table of a mosaic holds, and the table's offset from the mosaic.
struct Tile {
  double lower[2];
  double upper[2];
  double offset;
};

inline constexpr int mosaic_heading = 2;

inline const Tile* tiles_of(const double* mosaic) {
  return reinterpret_cast<const Tile*>(mosaic + mosaic_heading);
}

inline double in_mosaic(const double* mosaic, const Point<3>& x) {
  for (int n = static_cast<int>(mosaic[0]) - 1; n >= 0; --n) {
    const Tile& tile = tiles_of(mosaic)[n];
    if (x[0] < tile.lower[0] || x[0] > tile.upper[0]) continue;
    if (x[1] < tile.lower[1] || x[1] > tile.upper[1]) continue;
    const Spot spot(mosaic + static_cast<Index>(tile.offset), x);
    double value = interpolate<2>(spot.values, spot.at, spot.strides);
    if (Spot::is_nan(value)) value = spot.beside_hole();
    if (!Spot::is_nan(value)) return value;
  }
  return mosaic[1];
}

/// Returns whether t lies between `first` and `last`, allowing for rounding.
inline bool covers(double first, double last, double t) {
  const double rounding = 1e-12 * (last - first);
  return t >= first - rounding && t <= last + rounding;
}

/// Interpolates a time series, and returns NaN outside its range.
inline double in_series(const double* table, double t) {
  if (covers(table[3], table[2 + static_cast<Index>(table[0])], t)) {
    return in_table(table, {t});
  }
  return __builtin_bit_cast(double, Bits{0x7ff8} << 48U);
}

inline double raster(const double* constants, int number, const Point<3>& x) {
  return in_mosaic(table_at(constants, number), x);
}

inline double series(const double* constants, int number, double t) {
  return in_series(table_at(constants, number), t);
}

}  // namespace hugoniot::lookup
