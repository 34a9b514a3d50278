// The flux at a face. With a non-conservative product B(q) dq/dx, each side has its own flux, as in
// a path-conservative scheme (Parés 2006) with a straight path:
//
//   P = integral from 0 to 1 of B(q_L + s (q_R - q_L)) (q_R - q_L) ds
//   the left cell loses F + (1/2 + bias) P, and the right cell gains F - (1/2 - bias) P
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot::fv {

template <class Physics>
inline constexpr bool two_sided = HasProduct<typename Physics::Equation>;

template <class Physics>
using Face = typename Choice<two_sided<Physics>, FaceFluxes<typename Physics::Flux>,
                             typename Physics::Flux>::Type;

// `leaving` is the flux that the left cell loses, and `entering` what the right cell gains.
template <class Real, int Size>
Vector<Real, Size> leaving(const Vector<Real, Size>& face) {
  return face;
}
template <class Real, int Size>
Vector<Real, Size> entering(const Vector<Real, Size>& face) {
  return face;
}
template <class Flux>
Flux leaving(const FaceFluxes<Flux>& face) {
  return face.left;
}
template <class Flux>
Flux entering(const FaceFluxes<Flux>& face) {
  return face.right;
}

/// Returns the face with `more` added to the flux of both sides.
template <class Flux>
Flux shifted(const Flux& face, const Flux& more) {
  return face + more;
}
template <class Flux>
FaceFluxes<Flux> shifted(const FaceFluxes<Flux>& face, const Flux& more) {
  return {face.left + more, face.right + more};
}

/// Integrates the product along the straight path between two states, with 1 or 3 Gauss points.
template <int Points, class Physics, class State>
auto path_integral(const Physics& physics, const State& from, const State& to, int axis) {
  using Real = typename Physics::Real;
  const State change = to - from;
  const auto product = [&](const State& q) {
    return physics.product(physics.derive(q), change, axis);
  };
  const State middle = Real(0.5) * (from + to);
  const Real apart = Real(0.3872983346207417);
  const Real inner_weight = Real(8.0 / 18);
  const Real outer_weight = Real(5.0 / 18);
  if constexpr (Points == 1) {
    return product(middle);
  } else if constexpr (Physics::crowds_registers) {
    // A loop gives the same sum with a third of the code, and with fewer register spills.
    typename Physics::Flux sum{};
    HUGONIOT_ROLLED
    for (int point = 0; point < 3; ++point) {
      const bool is_inner = point == 2;
      const Real along = is_inner ? 0 : point == 0 ? -apart : apart;
      sum = (is_inner ? inner_weight : 1) * product(middle + along * change) +
            (is_inner ? outer_weight : 1) * sum;
    }
    return sum;
  } else {
    return inner_weight * product(middle) +
           outer_weight * (product(middle - apart * change) + product(middle + apart * change));
  }
}

/// Adds the path integral across the jump to a flux. The left side gets the share 1/2 + bias.
template <class Physics, class Cell>
Face<Physics> with_product(const Physics& physics, const typename Physics::State& flux,
                           const Cell& left, const Cell& right, int axis,
                           typename Physics::Real bias) {
  using Real = typename Physics::Real;
  const auto common = Physics::unknowns_of(flux);
  if constexpr (two_sided<Physics>) {
    const auto product =
        path_integral<3>(physics, Physics::state_of(left), Physics::state_of(right), axis);
    return {common + (Real(0.5) + bias) * product, common - (Real(0.5) - bias) * product};
  } else {
    return common;
  }
}

}  // namespace hugoniot::fv
