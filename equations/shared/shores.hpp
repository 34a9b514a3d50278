// Keeps the slopes of shallow water true to the bed, where the depth is small beside its steps.
//
// Surface and depth are limited apart, and their difference is a bed. Left alone, that bed can dam
// a hillside, or lead the sea up a cliff.
#pragma once

#include <hugoniot/equation.hpp>

/// A cell, along one axis. As a change, it is that from the centre to the upper face.
template <class Real>
struct Column {
  Real depth;
  Real surface;
  Real velocity;

  Real bed() const { return surface - depth; }
};

template <class Real>
struct Shore {
  Column<Real> below;
  Column<Real> centre;
  Column<Real> above;
  Real gravity;

  /// Elsewhere the bed that the slopes imply is off by less than `slack`.
  bool is_shallow() const {
    return fabs(centre.bed() - below.bed()) + fabs(above.bed() - centre.bed()) > slack();
  }

  /// The bed keeps to its minmod slope, so that its values at a face do not cross. The surface
  /// gains no slope, which leaves a lake at rest.
  Column<Real> limited(Column<Real> change) const {
    if (meets_barrier()) change.surface = minmod(below.surface, centre.surface, above.surface);
    const Real ramp = runs_away() ? 0 : minmod(below.bed(), centre.bed(), above.bed());
    const Real bed = up_to(change.surface - change.depth, ramp, slack());
    change.surface = up_to(change.depth + bed, change.surface, 0);
    change.depth = up_to(change.surface - bed, 0, centre.depth);
    return change;
  }

 private:
  Real slack() const { return Real(0.25) * centre.depth; }

  /// The nearest value between 0 and the bound, or that much beyond them.
  static Real up_to(Real value, Real bound, Real beyond) {
    using hugoniot::max;
    using hugoniot::min;
    return min(max(bound, Real(0)) + beyond, max(min(bound, Real(0)) - beyond, value));
  }

  static Real minmod(Real first, Real middle, Real last) {
    return Real(0.5) * up_to(middle - first, last - middle, 0);
  }

  bool cannot_climb(const Column<Real>& from, const Column<Real>& to) const {
    return from.velocity * from.velocity < 2 * gravity * (to.bed() - from.surface);
  }

  /// Over the rim of a hollow, onto land that is nearly dry.
  static bool spills(const Column<Real>& from, const Column<Real>& to) {
    return (2 * (to.bed() - from.bed()) > from.depth) & (to.depth < from.surface - to.surface);
  }

  /// With minmod on both sides of such a face, the lower surface stays under the higher.
  bool meets_barrier() const {
    return cannot_climb(below, centre) | cannot_climb(centre, below) | cannot_climb(centre, above) |
           cannot_climb(above, centre) | spills(centre, below) | spills(centre, above);
  }

  /// A cell never quite empties, and what lags behind would gain speed for ever. So a film loses
  /// its slope once it is faster than a fall from upstream can make it.
  bool runs_away() const {
    const Real way = centre.velocity > 0 ? 1 : -1;
    const Real fall = hugoniot::min(way * (below.surface - centre.surface),
                                    way * (centre.surface - above.surface));
    const Real before = hugoniot::max(Real(0), way > 0 ? below.velocity : -above.velocity);
    const Real gain = centre.velocity * centre.velocity - before * before;
    return (centre.depth < fall) & (gain > 2 * gravity * fall);
  }
};
