// The frame of a face. An equation has fluxes only along the axes, so the states' vectors are
// turned until the face's normal is the x axis.
#pragma once

#include "kernels/core/components.hpp"

namespace hugoniot::solid {

template <int Dim, class Real>
Real dot(const Vector<Real, Dim>& a, const Vector<Real, Dim>& b) {
  Real sum = a[0] * b[0];
  for (int i = 1; i < Dim; ++i) sum += a[i] * b[i];
  return sum;
}

template <int Dim, class Real>
class Frame {
 public:
  using Direction = Vector<Real, Dim>;

  explicit Frame(const Direction& normal) : axes_{normal} {
    if constexpr (Dim == 2) {
      axes_[1] = {-normal[1], normal[0]};
    } else {
      const auto [x, y, z] = normal.values;
      const Direction across = fabs(z) < Real(0.8) ? Direction{-y, x, 0} : Direction{z, 0, -x};
      const Direction t = (1 / sqrt(dot(across, across))) * across;
      axes_[1] = t;
      axes_[2] = {y * t[2] - z * t[1], z * t[0] - x * t[2], x * t[1] - y * t[0]};
    }
  }

  /// Turns the vectors whose first components the mask has into the frame.
  template <class Values>
  Values enter(const Values& values, Bits vectors) const {
    return turned(values, vectors, [&](int i, int j) { return axes_[i][j]; });
  }

  template <class Values>
  Values leave(const Values& values, Bits vectors) const {
    return turned(values, vectors, [&](int i, int j) { return axes_[j][i]; });
  }

 private:
  template <class Values>
  static Values turned(const Values& values, Bits vectors, const auto& matrix) {
    Values result = values;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k + Dim <= Values::size; ++k) {
      if (!Components::has(vectors, k)) continue;
      for (int i = 0; i < Dim; ++i) {
        result[k + i] = matrix(i, 0) * values[k];
        for (int j = 1; j < Dim; ++j) result[k + i] += matrix(i, j) * values[k + j];
      }
    }
    return result;
  }

  Vector<Direction, Dim> axes_;
};

}  // namespace hugoniot::solid
