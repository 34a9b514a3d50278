// The kernels for faults that do not depend on the friction law.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/tet/fault_arguments.hpp"

namespace hugoniot::seismic {

inline double inner(const Vector<double, 3>& a, const Vector<double, 3>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// Returns a function that maps a column to the point's entry in `FrictionArguments::values`.
template <class Real>
auto values_at(const FrictionArguments& arguments, Index item) {
  const Index points = arguments.points_in_face;
  Real* first = static_cast<Real*>(arguments.values) +
                (item / points * fault_columns * points + item % points);
  return [=](int column) -> Real& { return first[column * points]; };
}

/// Writes the slip, times the stiffness and the step. An item is a point of a fault.
template <class Real>
struct LoadSlip : EachItem<LoadSlip<Real>, FrictionArguments> {
  static void apply(const FrictionArguments& arguments, Index item) {
    const FaultSide& side = arguments.sides[item / arguments.points_in_face];
    const double factor = side.stiffness * arguments.times->step_of(side.cluster);
    const auto value = values_at<Real>(arguments, item);
    for (int axis = 0; axis < 3; ++axis) {
      value(axis) = static_cast<Real>(factor * arguments.slips[item].slip[axis]);
    }
  }
};

/// Accumulates the step's slip after its projection onto the face's polynomials. The elements feel
/// only that projection, so a point that weakened by its unprojected slip could permanently run
/// ahead of the rupture or lag behind it.
template <class Real>
struct AddSlip : EachItem<AddSlip<Real>, FrictionArguments> {
  static void apply(const FrictionArguments& arguments, Index item) {
    const auto value = values_at<Real>(arguments, item);
    Slip& point = arguments.slips[item];
    for (int axis = 0; axis < 3; ++axis) point.slip[axis] += value(axis);
    point.path += value(3);
  }
};

/// Sums the slip rates in fixed point, so that no order of the terms matters. An item is a face.
struct SumMomentRate : EachItem<SumMomentRate, MomentRateArguments> {
  static void apply(const MomentRateArguments& arguments, Index item) {
    const FaultSide& side = arguments.sides[item];
    if (!side.is_own) return;
    double mean = 0;
    for (int n = 0; n < arguments.points_in_face; ++n) {
      const Slip& point = arguments.slips[item * arguments.points_in_face + n];
      mean += arguments.weights[n] * sqrt(inner(point.rate, point.rate));
    }
    const FixedPoint term = FixedPoint::of(side.weight * mean);
    if (term.high != 0) dialect::atomic_add(&arguments.sums[side.cluster].high, term.high);
    if (term.low != 0) dialect::atomic_add(&arguments.sums[side.cluster].low, term.low);
  }
};

}  // namespace hugoniot::seismic
