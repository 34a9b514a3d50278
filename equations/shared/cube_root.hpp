#pragma once

#include <hugoniot/equation.hpp>

/// Returns x^(-1/3) by Newton's method, from a guess made of a float's bits. Unlike cbrt, it
/// vectorises, and every device rounds it alike.
template <class Real>
Real inverse_cube_root(Real x) {
  const auto bits = static_cast<float>(__builtin_bit_cast(int, static_cast<float>(x)));
  Real root = __builtin_bit_cast(float, 0x54a21d2a - static_cast<int>(bits * (1.0F / 3)));
  for (int round = 0; round < 4; ++round) {
    root = fma(Real(1.0 / 3) * root, fma(-x * root, root * root, Real(1)), root);
  }
  return root;
}

template <class Real>
Real cube_root(Real x) {
  const Real root = inverse_cube_root(hugoniot::max(x, Real(1e-30)));
  return x * root * root;
}
