// The kernels for tetrahedra that are not matrix products: friction, running maxima, and the test
// for values that are not finite.
//
// Faults obey linear slip-weakening friction. With the shear traction T of a locked fault, the
// compressive normal stress p, and the shear impedances Z and Z' of the two sides:
//
//   friction  = static - (static - dynamic) min(path / critical_slip, 1)
//   strength  = cohesion + friction max(p, 0)
//   slip rate = max(|T| - strength, 0) (1/Z + 1/Z'),   in the direction of T
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/tet/arguments.hpp"

namespace hugoniot::seismic {

/// Returns a function that maps a column to the point's entry in `FrictionArguments::values`.
template <class Real>
auto values_at(const FrictionArguments& arguments, Index item) {
  const Index points = arguments.points_in_face;
  Real* first = static_cast<Real*>(arguments.values) +
                (item / points * fault_columns * points + item % points);
  return [=](int column) -> Real& { return first[column * points]; };
}

/// Solves the friction law for one step. An item is a point of a fault.
template <class Real>
struct Slide : EachItem<Slide<Real>, FrictionArguments> {
  /// The slip rate above which a point counts as ruptured: 1 mm/s in SI units.
  static constexpr double rupture_rate = 1e-3;

  static void apply(const FrictionArguments& arguments, Index item) {
    const Friction& law = arguments.friction[item];
    const auto value = values_at<Real>(arguments, item);
    const double step = arguments.times->tick * (1 << law.cluster);
    double stuck[3];
    double tension = 0;
    for (int axis = 0; axis < 3; ++axis) {
      stuck[axis] = law.initial_traction[axis] + value(axis) / step;
      tension += stuck[axis] * law.normal[axis];
    }
    double shear[3];
    for (int axis = 0; axis < 3; ++axis) shear[axis] = stuck[axis] - tension * law.normal[axis];
    const double load = sqrt(shear[0] * shear[0] + shear[1] * shear[1] + shear[2] * shear[2]);
    Slip& point = arguments.slips[item];
    const double rate = slip_rate(law, load, max(-tension, 0.0), max(point.path, 0.0), step);
    for (int axis = 0; axis < 3; ++axis) {
      point.rate[axis] = rate > 0 ? rate / load * shear[axis] : 0;
      point.traction[axis] = stuck[axis] - law.impedance * point.rate[axis];
      value(axis) = static_cast<Real>(step * point.rate[axis]);
    }
    value(3) = static_cast<Real>(step * rate);
    if (rate > rupture_rate && point.peak_rate <= rupture_rate) {
      point.rupture_time =
          arguments.times->start + arguments.times->tick * arguments.tick + step / 2;
    }
    point.peak_rate = max(rate, point.peak_rate);
  }

  /// Returns the slip rate for the strength at mid-step, which is second order in time.
  static double slip_rate(const Friction& law, double load, double pressure, double path,
                          double step) {
    const double residual = law.cohesion + pressure * law.dynamic_coefficient;
    const double weakening =
        pressure * (law.static_coefficient - law.dynamic_coefficient) / law.critical_slip;
    const double excess = load - residual - weakening * max(law.critical_slip - path, 0.0);
    if (excess <= 0) return 0;
    const double resistance = law.impedance - weakening * step / 2;
    const double when_weakest = (load - residual) / law.impedance;
    return excess < when_weakest * resistance ? excess / resistance : when_weakest;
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

/// Raises the running maxima to the sampled values. An item is a point.
template <class Real>
struct TrackMaxima : EachItem<TrackMaxima<Real>, MaximaArguments> {
  static void apply(const MaximaArguments& arguments, Index item) {
    const Real* sample = static_cast<const Real*>(arguments.samples) + item * quantities;
    Real* maxima = static_cast<Real*>(arguments.maxima) + item * arguments.count;
    for (int n = 0; n < arguments.count; ++n) {
      maxima[n] = max(maxima[n], value_of(sample, arguments.tracked[n]));
    }
  }

  static Real value_of(const Real* sample, unsigned tracked) {
    // In f32, the square of a small velocity would underflow.
    double squares = 0;
    for (unsigned k = 0; k < quantities; ++k) {
      if (tracked == 1U << k) return sample[k];
      if ((tracked >> k & 1U) != 0) squares += static_cast<double>(sample[k]) * sample[k];
    }
    return static_cast<Real>(sqrt(squares));
  }
};

/// Finds the first element that is not finite. An item is an element. Only its means are tested,
/// since any value that is not finite reaches them within a step.
template <class Real>
struct FindNonFinite : EachItem<FindNonFinite<Real>, NonFiniteArguments> {
  static void apply(const NonFiniteArguments& arguments, Index item) {
    const Real* means =
        static_cast<const Real*>(arguments.state) + item * quantities * arguments.basis_size;
    Real sum = 0;
    for (Index k = 0; k < quantities; ++k) sum += 0 * means[k * arguments.basis_size];
    if (sum != 0) dialect::atomic_min(arguments.first_bad, static_cast<Bits>(item));
  }
};

}  // namespace hugoniot::seismic
