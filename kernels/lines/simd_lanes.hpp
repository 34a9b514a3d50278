// Lets a CPU process several lines at once, as the lanes of a SIMD number type.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/lines/work_group.hpp"

namespace hugoniot {

template <class Real, int Count>
struct Simd;

namespace lines {

/// A layout of the same memory in which each load reads `Count` consecutive cells along x.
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

/// Whether explicit SIMD pays. For smaller systems, the compiler's own vector loops are better.
template <class Physics>
inline constexpr bool wants_lanes =
    is_alone && Physics::is_large && Physics::dim > 1 && IsBranchFree<typename Physics::Equation>;

/// Returns the most lanes that divide both sizes. Vectors over 32 bytes would crowd the L1 cache.
template <class Real>
constexpr int most_lanes(int width, int height) {
  int count = 32 / sizeof(Real);
  while (width % count != 0 || height % count != 0) count /= 2;
  return count;
}

}  // namespace lines
}  // namespace hugoniot
