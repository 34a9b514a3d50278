// Limits the slopes of shallow water where the depth is small compared with the bed's steps.
//
// Surface and depth are limited separately, and their difference implies a bed. Uncorrected, that
// bed can dam the flow on a hillside, or lead the sea up a cliff.
#pragma once

#include <hugoniot/equation.hpp>

/// A cell's values along one axis, or their change from the cell's centre to its upper face.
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

  /// Returns whether the correction is needed. If not, the implied bed errs by less than `slack`.
  bool is_shallow() const {
    return fabs(centre.bed() - below.bed()) + fabs(above.bed() - centre.bed()) > slack();
  }

  /// Returns the corrected slopes. Surface and bed are held to their minmod slopes, so that their
  /// values at a face do not cross. Crossed surfaces would lift water, and so create energy. The
  /// surface's slope never grows, which keeps a lake at rest.
  Column<Real> limited(Column<Real> change) const {
    change.surface = minmod(below.surface, centre.surface, above.surface);
    const Real ramp = runs_away() ? 0 : minmod(below.bed(), centre.bed(), above.bed());
    const Real bed = up_to(change.surface - change.depth, ramp, slack());
    change.surface = up_to(change.depth + bed, change.surface, 0);
    change.depth = up_to(change.surface - bed, 0, centre.depth);
    change.surface = within_energy(change);
    return change;
  }

 private:
  Real slack() const { return Real(0.25) * centre.depth; }

  /// Clamps a value to the interval between 0 and `bound`, widened by `beyond` at both ends.
  static Real up_to(Real value, Real bound, Real beyond) {
    using hugoniot::max;
    using hugoniot::min;
    return min(max(bound, Real(0)) + beyond, max(min(bound, Real(0)) - beyond, value));
  }

  static Real minmod(Real first, Real middle, Real last) {
    return Real(0.5) * up_to(middle - first, last - middle, 0);
  }

  /// Returns the surface's slope in a film, reduced so that its work on the cell's discharge is
  /// at most the energy that the outflow releases on its way down to the next cell.
  Real within_energy(const Column<Real>& change) const {
    const Real way = centre.velocity > 0 ? 1 : -1;
    const Real fall = centre.surface - (way > 0 ? above : below).surface;
    const Real outflow =
        (centre.depth + way * change.depth) * (way * centre.velocity + change.velocity);
    const Real released = Real(0.5) * fall * hugoniot::max(outflow, Real(0));
    const Real work = -centre.depth * centre.velocity * change.surface;
    const bool exceeds = (centre.depth < fall) & (work > released);
    return exceeds ? change.surface * released / (exceeds ? work : Real(1)) : change.surface;
  }

  /// Returns whether a film is faster than its fall from upstream can make it, and so must lose its
  /// slope. A cell never quite empties, and the water left behind would accelerate for ever.
  bool runs_away() const {
    const Real way = centre.velocity > 0 ? 1 : -1;
    const Real fall = hugoniot::min(way * (below.surface - centre.surface),
                                    way * (centre.surface - above.surface));
    const Real before = hugoniot::max(Real(0), way > 0 ? below.velocity : -above.velocity);
    const Real gain = centre.velocity * centre.velocity - before * before;
    return (centre.depth < fall) & (gain > 2 * gravity * fall);
  }
};
