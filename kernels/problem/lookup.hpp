// Series and rasters, as expressions read them.
//
// The case's constants are followed by each table's offset in the same array. A table holds the
// numbers of nodes along three axes, their coordinates axis by axis, and the values with the first
// axis running fastest. A negative number of nodes selects nearest-neighbour interpolation.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot::lookup {

/// The node below a coordinate, and the coordinate's fraction of the way to the next node.
struct Bracket {
  Index node;
  double fraction;
};

inline Bracket bracket(const double* nodes, Index count, double x) {
  if (count == 1 || x <= nodes[0]) return {0, 0};
  if (x >= nodes[count - 1]) return {count - 1, 0};
  const double share = (x - nodes[0]) / (nodes[count - 1] - nodes[0]);
  Index low = min(static_cast<Index>(share * static_cast<double>(count - 1)), count - 2);
  // The guess above assumes even spacing. If it is wrong, bisect.
  if (x < nodes[low] || x >= nodes[low + 1]) {
    low = 0;
    for (Index high = count - 1; high - low > 1;) {
      const Index middle = (low + high) / 2;
      (nodes[middle] <= x ? low : high) = middle;
    }
  }
  return {low, (x - nodes[low]) / (nodes[low + 1] - nodes[low])};
}

template <int Axis>
double interpolate(const double* values, const Bracket* at, const Index* strides) {
  if constexpr (Axis < 0) {
    return *values;
  } else {
    values += at[Axis].node * strides[Axis];
    const double low = interpolate<Axis - 1>(values, at, strides);
    if (at[Axis].fraction == 0) return low;
    const double high = interpolate<Axis - 1>(values + strides[Axis], at, strides);
    return low + at[Axis].fraction * (high - low);
  }
}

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
