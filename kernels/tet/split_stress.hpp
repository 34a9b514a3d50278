#pragma once

#include "kernels/tet/arguments.hpp"

namespace hugoniot::seismic {

/// A stress, split into its mean and its deviator.
template <class Real>
struct SplitStress {
  Vector<Real, stresses> deviator;
  Real mean = 0;
  Real second_invariant = 0;

  explicit SplitStress(const Vector<Real, stresses>& stress) : deviator(stress) {
    for (int i = 0; i < 3; ++i) mean += stress[tensor_index(3, i, i)] * Real(1.0 / 3);
    for (int i = 0; i < 3; ++i) {
      Real& diagonal = deviator[tensor_index(3, i, i)];
      const Real shear = deviator[tensor_index(3, i, (i + 1) % 3)];
      diagonal -= mean;
      second_invariant += Real(0.5) * diagonal * diagonal + shear * shear;
    }
  }

  /// Takes c cos(phi) and sin(phi).
  Real yield_stress(Real cohesion, Real friction) const {
    return max(cohesion - mean * friction, Real(0));
  }
};

}  // namespace hugoniot::seismic
