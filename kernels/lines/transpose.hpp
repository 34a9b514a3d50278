// Transposes a rectangle on a CPU. Compilers do not find these shuffles by themselves.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/mesh.hpp"

namespace hugoniot::lines {

template <int... Lanes, class Four>
Four shuffled(Four first, Four second) {
#if __has_builtin(__builtin_shufflevector)
  return __builtin_shufflevector(first, second, Lanes...);
#else  // GCC 11
  return Four{(Lanes < 4 ? first : second)[Lanes % 4]...};
#endif
}

template <class Real>
void transpose_four_by_four(const Real* from, int from_pitch, Real* to, int to_pitch) {
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attributes of a dependent alias
  typedef Real Four __attribute__((vector_size(4 * sizeof(Real))));
  const auto row = [&](Index n) {
    Four values;
    __builtin_memcpy(&values, from + n * from_pitch, sizeof(Four));
    return values;
  };
  const auto set_column = [&](Index n, Four values) {
    __builtin_memcpy(to + n * to_pitch, &values, sizeof(Four));
  };
  const Four even_01 = shuffled<0, 4, 2, 6>(row(0), row(1));
  const Four odd_01 = shuffled<1, 5, 3, 7>(row(0), row(1));
  const Four even_23 = shuffled<0, 4, 2, 6>(row(2), row(3));
  const Four odd_23 = shuffled<1, 5, 3, 7>(row(2), row(3));
  set_column(0, shuffled<0, 1, 4, 5>(even_01, even_23));
  set_column(1, shuffled<0, 1, 4, 5>(odd_01, odd_23));
  set_column(2, shuffled<2, 3, 6, 7>(even_01, even_23));
  set_column(3, shuffled<2, 3, 6, 7>(odd_01, odd_23));
}

/// Transposes `Height` rows of `Width` values. The last 4 x 4 blocks may overlap earlier ones.
template <int Width, int Height, class Real>
void transpose(const Real* from, int from_pitch, Real* to, int to_pitch) {
  constexpr int block = Width >= 4 && Height >= 4 ? 4 : 1;
  HUGONIOT_ROLLED
  for (int row = 0; row < Height; row += block) {
    HUGONIOT_UNROLL
    for (int column = 0; column < Width; column += block) {
      const Index x = min(column, Width - block);
      const Index y = min(row, Height - block);
      if constexpr (block == 1) {
        to[y + x * to_pitch] = from[x + y * from_pitch];
      } else {
        transpose_four_by_four(from + x + y * from_pitch, from_pitch, to + y + x * to_pitch,
                               to_pitch);
      }
    }
  }
}

}  // namespace hugoniot::lines
