#pragma once

#include "kernels/padding/arguments.hpp"

namespace hugoniot::fd {

/// Presents a jet for each value of a state as an equation of second order reads its derivatives.
template <class Physics>
struct Jets {
  using Real = typename Physics::Real;

  const Jet* of;

  typename Physics::State state() const {
    typename Physics::State q{};
    for (int k = 0; k < q.size; ++k) q[k] = Real(of[k].value);
    return q;
  }

  Real operator()(int k, int axis) const { return Real(of[k].first[axis]); }
  Real operator()(int k, int axis, int other) const {
    return Real(of[k].second[tensor_index(3, axis, other)]);
  }
};

}  // namespace hugoniot::fd
