// Absorbing layers (Cerjan and others 1985; Israeli and Orszag 1981). Within the thickness L of a
// boundary, all unknowns of a linear wave decay at one rate, which keeps the impedance:
//
//   dq/dt = ... - d q,   d = 2.2 speed / L (1 - distance / L)^1.5
//
// This only ever takes energy away, so no medium or mesh makes it unstable.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/components.hpp"
#include "kernels/core/parts.hpp"

namespace hugoniot {

/// Returns d for a speed of 1, where `inside` is 1 - distance / L and not negative.
template <class Real>
Real rate_in_layer(Real inside, Real inverse_thickness) {
  // These numbers reflect the least of a plane S wave of length L at 45 degrees. A weaker layer
  // lets waves return from the boundary, and a stronger one reflects them itself.
  return static_cast<Real>(2.2) * inverse_thickness * inside * sqrt(inside);
}

/// A wave equation with layers along the sides of the box. They are a source, and so serve every
/// method.
template <int Dim, class Real, class Waves>
struct WithLayers : Waves {
  using State = typename Waves::State;
  static constexpr bool source_is_mild = true;

  /// For each side, the coordinate at which its layer begins, and 1 / L, which is 0 for no layer.
  Vector<double, 2 * Dim> begins{};
  Vector<Real, 2 * Dim> inverse_thickness{};

  void parameters(auto& declare) {
    if constexpr (HasParameters<Waves>) Waves::parameters(declare);
    declare("begins", begins);
    declare("inverse_thickness", inverse_thickness);
  }

  State source(const State& q, const Point<Dim>& x, double /*t*/) const {
    Real rate = 0;
    for (int side = 0; side < 2 * Dim; ++side) {
      const auto beyond = static_cast<Real>(x[side / 2] - begins[side]);
      const Real inside = (side % 2 == 0 ? -beyond : beyond) * inverse_thickness[side];
      rate = max(rate, rate_in_layer(max(inside, Real{0}), inverse_thickness[side]));
    }
    rate *= this->max_speed(q, 0);
    constexpr int count = Components{}.with(Waves::unknowns, Dim).count;
    State loss{};
    for (int k = 0; k < count; ++k) loss[k] = -rate * q[k];
    return loss;
  }
};

}  // namespace hugoniot
