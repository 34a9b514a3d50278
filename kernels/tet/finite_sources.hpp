// The kernels that turn the slip histories of finite sources into changes of their elements.
//
// As for point sources, the mean of the released share over a step is added before the step, and
// the rest of the step's release after it. That is of second order in time, and loses nothing.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/tet/arguments.hpp"

namespace hugoniot::seismic {

/// The times of a cluster's step.
struct Span {
  double from;
  double to;

  Span(const FiniteSourceArguments& arguments, int cluster) {
    const int ticks = 1 << cluster;
    const int first = arguments.is_after ? arguments.tick + 1 - ticks : arguments.tick;
    from = arguments.times->start + first * arguments.times->tick;
    to = arguments.times->start + (first + ticks) * arguments.times->tick;
  }
};

/// Finds the share of each subfault's glut to add. An item is a subfault.
template <class Real>
struct ReleaseSlip : EachItem<ReleaseSlip<Real>, FiniteSourceArguments> {
  static void apply(const FiniteSourceArguments& arguments, Index item) {
    const Subfault& subfault = arguments.subfaults[item];
    const auto [from, to] = Span(arguments, subfault.cluster);
    Real& amount = static_cast<Real*>(arguments.amounts)[item];
    amount = 0;
    if (to <= subfault.start - subfault.interval ||
        (from > 0 && from >= subfault.start + subfault.count * subfault.interval)) {
      return;
    }
    const double before = from > 0 ? released(arguments, subfault, from) : 0;
    const double after = released(arguments, subfault, to);
    const double mean = (before + 4 * released(arguments, subfault, (from + to) / 2) + after) / 6;
    amount = static_cast<Real>(arguments.is_after ? after - mean : mean - before);
  }

  /// Integrates the slip rate, which is linear between its samples and zero one sample beyond them.
  /// The integral is the quadratic B-spline of the running sums.
  static double released(const FiniteSourceArguments& arguments, const Subfault& subfault,
                         double time) {
    const double position =
        min(max((time - subfault.start) / subfault.interval, -1.0), 1.0 * subfault.count);
    const auto sample = static_cast<int>(floor(position));
    const double s = position - sample;
    const auto sum = [&](int n) -> double {
      return n < 0 ? 0 : arguments.shares[subfault.first + min(n, subfault.count - 1)];
    };
    return sum(sample) + (1 - s) * (1 - s) / 2 * (sum(sample - 1) - sum(sample)) +
           s * s / 2 * (sum(sample + 1) - sum(sample));
  }
};

/// Sums the subfaults of each element in their order. An item is a basis function of an element.
template <class Real>
struct SumGluts : EachItem<SumGluts<Real>, FiniteSourceArguments> {
  static void apply(const FiniteSourceArguments& arguments, Index item) {
    const Index size = arguments.basis_size;
    const SourceElement& element = arguments.elements[item / size];
    const auto [from, to] = Span(arguments, element.cluster);
    const Index end = to > element.start && from < element.stop ? element.end : element.first;
    const Real* bases = static_cast<const Real*>(arguments.bases) + item % size;
    Vector<double, stresses> sum{};
    for (Index n = element.first; n < end; ++n) {
      const Real amount = static_cast<const Real*>(arguments.amounts)[n];
      if (amount == 0) continue;
      const double weight = amount * bases[n * size];
      for (int k = 0; k < stresses; ++k) sum[k] -= weight * arguments.subfaults[n].glut[k];
    }
    Real* change =
        static_cast<Real*>(arguments.changes) + (item + item / size * size * (quantities - 1));
    for (int k = 0; k < stresses; ++k) change[k * size] = static_cast<Real>(sum[k]);
  }
};

}  // namespace hugoniot::seismic
