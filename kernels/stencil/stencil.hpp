// What the traversals of `method = "stencil"` share. A step gives each cell a weighted sum of cells
// at fixed offsets from it.
#pragma once

#include "kernels/layout.hpp"

namespace hugoniot::stencil {

struct Offset {
  int along[3];

  constexpr int operator[](int axis) const { return along[axis]; }
};

/// Calls `body.operator()<n>()` for each n below `Count`, so that n is a constant there.
template <int Count>
void repeat(const auto& body) {
  if constexpr (Count > 0) {
    repeat<Count - 1>(body);
    body.template operator()<Count - 1>();
  }
}

/// `Offsets::at(n)` is the n-th of `Offsets::count`, one of which is zero. Each lies along one
/// axis, or one cell along each of two. The weights are the equation's parameters.
template <class Layout, class Offsets>
class Stencil {
 public:
  using Real = typename Layout::Real;

  static constexpr int reach(int axis) {
    int most = 0;
    for (int n = 0; n < Offsets::count; ++n) {
      most = max(most, max(Offsets::at(n)[axis], -Offsets::at(n)[axis]));
    }
    return most;
  }

  static constexpr bool has_diagonals() {
    for (int n = 0; n < Offsets::count; ++n) {
      if (axes_of(Offsets::at(n)) > 1) return true;
    }
    return false;
  }

  /// A step that is shortened to land on a time makes that share of the change.
  Stencil(const StageArguments& arguments, const Patch& patch)
      : arguments_(arguments), patch_(patch) {
    const Context& context = arguments.context;
    const bool is_whole = context.clock->step == context.clock->fixed_step;
    const double share = is_whole ? 1 : context.clock->step / context.clock->fixed_step;
    repeat<Offsets::count>([&]<int N>() {
      const double weight = context.parameters.values[N];
      const double kept = axes_of(Offsets::at(N)) == 0 ? 1 - share : 0;
      weights_[N] = static_cast<Real>(is_whole ? weight : share * weight + kept);
    });
  }

  /// `value.operator()<x, y, z>()` is that of the cell at this offset.
  Real sum(const auto& value) const {
    Real total = 0;
    repeat<Offsets::count>([&]<int N>() {
      constexpr Offset at = Offsets::at(N);
      const Real term = value.template operator()<at[0], at[1], at[2]>();
      total = N == 0 ? weights_[N] * term : fma(weights_[N], term, total);
    });
    return total;
  }

  /// Of a cell that an offset reaches; `none` beyond an edge of the domain.
  Index locate(const Coordinates& at) const {
    const int first = first_side(at);
    const int last = last_side(at);
    if (!has_diagonals() || first == last) return Layout::locate(patch_, at);
    const Diagonals& diagonals = arguments_.diagonals[patch_.start / Layout::block];
    if (!diagonals.has(first, last)) return none;
    return diagonals.beyond[Diagonals::number(first, last)] + Layout::offset(at);
  }

  Real load(Index position) const { return Layout::view(arguments_.input).load(position)[0]; }

  /// Beyond an edge of the domain, it extrapolates from the ghost cells of both sides. That is
  /// exact if either is a wall.
  Real value(const Coordinates& at) const {
    const Index position = locate(at);
    if (!has_diagonals() || position != none) return load(position);
    const auto from = [&](const Coordinates& cell) { return load(Layout::locate(patch_, cell)); };
    const Coordinates beyond_last = within(at, first_side(at));
    const Coordinates beyond_first = within(at, last_side(at));
    return from(beyond_first) + from(beyond_last) - from(within(beyond_last, last_side(at)));
  }

  /// Stays 0 over finite results, and becomes NaN with any other.
  static Real watch(Real so_far, Real result) {
    return fma(Layout::as_stored({result})[0], Real(0), so_far);
  }

  void report(Real watched) const {
    if (watched == 0) return;
    dialect::atomic_max(&arguments_.context.clock->findings.rate, inadmissible_rate);
  }

 private:
  static constexpr int axes_of(const Offset& offset) {
    return (offset[0] != 0 ? 1 : 0) + (offset[1] != 0 ? 1 : 0) + (offset[2] != 0 ? 1 : 0);
  }

  static bool is_outside(int at) { return at < 0 || at >= Layout::edge; }

  // Of the sides that the cell lies beyond; `none` for one inside.
  static int first_side(const Coordinates& at) {
    int side = none;
    HUGONIOT_UNROLL
    for (int axis = Layout::dim - 1; axis >= 0; --axis) {
      if (is_outside(at[axis])) side = side_of(axis, at[axis] > 0);
    }
    return side;
  }
  static int last_side(const Coordinates& at) {
    int side = none;
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (is_outside(at[axis])) side = side_of(axis, at[axis] > 0);
    }
    return side;
  }

  static Coordinates within(Coordinates at, int side) {
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (axis == side / 2) at[axis] -= outwards(side);
    }
    return at;
  }

  const StageArguments& arguments_;
  const Patch& patch_;
  Vector<Real, Offsets::count> weights_{};
};

}  // namespace hugoniot::stencil
