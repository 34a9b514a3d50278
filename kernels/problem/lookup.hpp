// Series and rasters, as expressions read them.
//
// The case's constants are followed by each table's offset in the same array. A table holds the
// numbers of nodes along three axes, their coordinates axis by axis, and the values with the first
// axis running fastest. A negative number of nodes selects nearest-neighbour interpolation.
#pragma once

#include <hugoniot/table.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot::lookup {

inline const double* table_at(const double* constants, int number) {
  return constants + static_cast<Index>(constants[number]);
}

/// Interpolates linearly along each axis, and extrapolates as a constant beyond the outer nodes.
inline double in_table(const double* table, const Point<3>& x) {
  const double* nodes = table + 3;
  Bracket at[3];
  Index strides[4] = {1};
  for (int axis = 0; axis < 3; ++axis) {
    const auto count = static_cast<Index>(fabs(table[axis]));
    at[axis] = bracket(nodes, count, x[axis]);
    if (table[axis] < 0) at[axis] = {at[axis].node + (at[axis].fraction < 0.5 ? 0 : 1), 0};
    strides[axis + 1] = strides[axis] * count;
    nodes += count;
  }
  return interpolate<2>(nodes, at, strides);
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
  return in_table(table_at(constants, number), x);
}

inline double series(const double* constants, int number, double t) {
  return in_series(table_at(constants, number), t);
}

}  // namespace hugoniot::lookup
