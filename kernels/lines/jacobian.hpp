// The matrix A = dF/dq + B(q) of the quasilinear form along an axis, where B is the matrix of the
// non-conservative product, and an estimate of the spectral radius of A_i A_j.
#pragma once

#include "kernels/core/physics.hpp"

namespace hugoniot::lines {

/// This class has no static data, since GCC 12 cannot offload a function that returns such a class.
template <class Physics>
struct Jacobian {
  using Model = typename Physics::InDouble;
  using Column = typename Model::Flux;

  Vector<Column, Physics::unknowns> columns;

  /// Returns the matrix at `q`, by central differences. These are exact for a linear equation.
  static Jacobian at(const Model& model, typename Model::State q, int axis) {
    constexpr bool is_linear = IsLinear<typename Model::Equation>;
    double largest = 0;
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (is_linear) q[k] = 0;
      largest = max(largest, fabs(q[k]));
    }
    const auto flux = [&](const auto& state) {
      return Model::unknowns_of(model.equation.flux(model.derive(state), axis));
    };
    Jacobian found{};
    HUGONIOT_ROLLED
    for (int k = 0; k < Physics::unknowns; ++k) {
      const double length = 0x1p-20 * (largest > 0 ? max(fabs(q[k]), 1e-4 * largest) : 1);
      typename Model::State change{};
      change[k] = length;
      Column sum = 0.5 * (flux(q + change) - flux(q - change));
      if constexpr (HasProduct<typename Model::Equation>) {
        sum = sum + model.product(model.derive(q), change, axis);
      }
      found.columns[k] = (1 / length) * sum;
    }
    return found;
  }

  void add(double factor, const Jacobian& other) {
    for (int k = 0; k < Physics::unknowns; ++k) columns[k] = columns[k] + factor * other.columns[k];
  }

  /// Returns sqrt(spectral radius(this * other)) / speed, where `speed` is of about that size. The
  /// estimate uses traces of powers, which do not depend on the units of the unknowns.
  double coupling(const Jacobian& other, double speed) const {
    Jacobian power = times(other, 1 / (speed * speed));
    HUGONIOT_ROLLED
    for (int squaring = 0; squaring < 2; ++squaring) power = power.times(power, 1);
    double fourth = 0;
    double eighth = 0;
    for (int i = 0; i < Physics::unknowns; ++i) {
      fourth += power.columns[i][i];
      for (int j = 0; j < Physics::unknowns; ++j) {
        eighth += power.columns[i][j] * power.columns[j][i];
      }
    }
    // The quotient is exact for a repeated eigenvalue; the root is a bound if the traces cancel.
    const double root = sqrt(fabs(eighth));
    return sqrt(sqrt(sqrt(fabs(fourth) > root ? fabs(eighth / fourth) : root)));
  }

 private:
  Jacobian times(const Jacobian& other, double factor) const {
    Jacobian product{};
    HUGONIOT_ROLLED
    for (int k = 0; k < Physics::unknowns; ++k) {
      for (int j = 0; j < Physics::unknowns; ++j) {
        product.columns[k] = product.columns[k] + factor * other.columns[k][j] * columns[j];
      }
    }
    return product;
  }
};

}  // namespace hugoniot::lines
