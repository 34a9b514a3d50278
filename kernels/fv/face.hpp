// What passes a face: one flux, or with a non-conservative product one for each side.
#pragma once

#include "kernels/physics.hpp"

namespace hugoniot::fv {

template <class Physics>
inline constexpr bool two_sided = HasProduct<typename Physics::Equation>;

template <class Physics>
using Face = typename Choice<two_sided<Physics>, FaceFluxes<typename Physics::Flux>,
                             typename Physics::Flux>::Type;

// What the cell on the left loses, and what the one on the right gains.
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

/// With more flux for both sides.
template <class Flux>
Flux shifted(const Flux& face, const Flux& more) {
  return face + more;
}
template <class Flux>
FaceFluxes<Flux> shifted(const FaceFluxes<Flux>& face, const Flux& more) {
  return {face.left + more, face.right + more};
}

/// The product's integral along the straight path between two states, by one Gauss point or three.
template <int Points, class Physics, class State>
auto path_integral(const Physics& physics, const State& from, const State& to, int axis) {
  using Real = typename Physics::Real;
  const State change = to - from;
  const auto product = [&](const State& q) {
    return physics.product(physics.derive(q), change, axis);
  };
  const State middle = Real(0.5) * (from + to);
  if constexpr (Points == 1) {
    return product(middle);
  } else if constexpr (Physics::is_large && dialect::cell_items.threads > 1) {
    // The same bits from a third of the code, and so with fewer spills on a GPU.
    typename Physics::Flux sum{};
    HUGONIOT_ROLLED
    for (int point = 0; point < 3; ++point) {
      const bool is_middle = point == 2;
      const Real along = Real(0.3872983346207417) * Real(is_middle ? 0 : 2 * point - 1);
      sum = Real(is_middle ? 8.0 / 18 : 1) * product(middle + along * change) +
            Real(is_middle ? 5.0 / 18 : 1) * sum;
    }
    return sum;
  } else {
    const State apart = Real(0.3872983346207417) * change;
    return Real(8.0 / 18) * product(middle) +
           Real(5.0 / 18) * (product(middle - apart) + product(middle + apart));
  }
}

/// Shares the product of the jump between the two sides, of which the left gets 1/2 + bias.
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
