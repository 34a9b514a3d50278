#pragma once

#include <hugoniot/equation.hpp>

/// Returns x^(-1/3) by Newton's method, from a guess made of a float's bits. Unlike cbrt, it
/// vectorises, and every device rounds it alike.
template <class Real>
Real inverse_cube_root(Real x) {
  const auto bits = static_cast<float>(__builtin_bit_cast(int, static_cast<float>(x)));
  const auto improved = []<class Number>(Number of, Number root) {
    return fma(Number(1.0 / 3) * root, fma(-of * root, root * root, Number(1)), root);
  };
  float guess = __builtin_bit_cast(float, 0x54a21d2a - static_cast<int>(bits * (1.0F / 3)));
  for (int round = 0; round < 3; ++round) guess = improved(static_cast<float>(x), guess);
  return improved(x, Real(guess));
}

template <class Real>
Real cube_root(Real x) {
  const Real root = inverse_cube_root(hugoniot::max(x, Real(1e-30)));
  return x * root * root;
}
