// The running maxima of which hazard maps are made. They are the last of a case's maxima.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot::hazard {

enum Maximum : unsigned char {
  surface,
  depth,
  speed_squared,
  momentum_flux,
  /// Minus the time at which the depth first left `first_depth`. A gauge on the ground sees that,
  /// while the surface also moves with the sea floor, far from any wave.
  earliness,
  /// The depth at the start. It is no maximum, and the maps do not need it.
  first_depth,
  count
};

/// The value of a maximum where nothing has happened yet.
inline constexpr double no_maximum = -1e30;

/// Raises the maxima by a cell of shallow water. `Thresholds` has the least depth of a `wet` cell,
/// and the change of the depth at a wave's `arrival`.
template <class Thresholds, class Equation, class Real>
void raise(Real* maxima, const typename Equation::Cell& cell, double time) {
  const Real h = cell.q[0];
  const Real squares = cell.velocity[0] * cell.velocity[0] + cell.velocity[1] * cell.velocity[1];
  const bool is_wet = h > Real(Thresholds::wet);
  const auto raise_if = [maxima](bool condition, Maximum number, Real value) {
    maxima[number] = max(maxima[number], condition ? value : Real(no_maximum));
  };
  raise_if(is_wet, surface, Equation::surface(cell.q));
  raise_if(is_wet, depth, h);
  raise_if(is_wet, speed_squared, squares);
  raise_if(is_wet, momentum_flux, h * squares);
  maxima[first_depth] = maxima[first_depth] < 0 ? h : maxima[first_depth];
  raise_if(is_wet & (fabs(h - maxima[first_depth]) > Real(Thresholds::arrival)), earliness,
           static_cast<Real>(-time));
}

}  // namespace hugoniot::hazard
