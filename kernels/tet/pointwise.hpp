// The kernels that watch tetrahedra: running maxima, ground motion, and the test for values that
// are not finite.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/tet/arguments.hpp"

namespace hugoniot::seismic {

/// Raises the running maxima to the sampled values. An item is a point.
template <class Real>
struct TrackMaxima : EachItem<TrackMaxima<Real>, MaximaArguments> {
  static void apply(const MaximaArguments& arguments, Index item) {
    const Real* sample = static_cast<const Real*>(arguments.samples) + item * quantities;
    Real* kept = static_cast<Real*>(arguments.kept) + item * arguments.width;
    for (int n = 0; n < arguments.count; ++n) {
      kept[n] = max(kept[n], value_of(sample, arguments.tracked[n]));
    }
    if (arguments.width == arguments.count) return;
    const StepTimes* times = arguments.times;
    track_motion(kept + arguments.count, sample + stresses,
                 times != nullptr ? times->step_of(arguments.clusters[item]) : 0,
                 times != nullptr && times->tick >= arguments.least_tick);
  }

  /// Integrates and differentiates the velocity over the step, and raises the horizontal peaks.
  static void track_motion(Real* motion, const Real* velocity, double step, bool differentiates) {
    Real* last = motion + Motion::last_velocity;
    Real* displacement = motion + Motion::displacement;
    const auto raise = [&](int peak, double x, double y) {
      motion[peak] = max(motion[peak], static_cast<Real>(sqrt(x * x + y * y)));
    };
    if (differentiates) {
      raise(Motion::pga, (velocity[0] - last[0]) / step, (velocity[1] - last[1]) / step);
    }
    for (int axis = 0; axis < 3; ++axis) {
      displacement[axis] += static_cast<Real>(step / 2 * (last[axis] + velocity[axis]));
      last[axis] = velocity[axis];
    }
    raise(Motion::pgv, velocity[0], velocity[1]);
    raise(Motion::pgd, displacement[0], displacement[1]);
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
