// Lines that a CPU takes together, as the SIMD lanes of one number.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/lines/work_group.hpp"

namespace hugoniot {

template <class Real, int Count>
struct Simd;

namespace lines {

/// The same memory, of which a load takes that many cells along x.
template <class Layout, int Count>
struct InSimdLanes : Layout {
  using Real = Simd<typename Layout::Real, Count>;
  using Physics = typename Layout::Physics::template In<Real>;
  using State = typename Physics::State;
  using Word = typename Layout::Word;

  static auto view(const StateArrays& arrays) {
    using Storage = Words<Word, Layout::cells, full_mantissa, Real>;
    return StateView<State, Physics::unknowns, Storage>{arrays};
  }
};

/// For smaller systems, the compiler's own vector loops are better.
template <class Physics>
inline constexpr bool wants_lanes =
    is_alone && Physics::is_large && Physics::dim > 1 && IsBranchFree<typename Physics::Equation>;

/// As many as divide both sizes. Wider ones than 32 bytes would crowd the first cache.
template <class Real>
constexpr int most_lanes(int width, int height) {
  int count = 32 / sizeof(Real);
  while (width % count != 0 || height % count != 0) count /= 2;
  return count;
}

}  // namespace lines
}  // namespace hugoniot
