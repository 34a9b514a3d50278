// What the traversals of `method = "stencil"` share. A step gives each cell a weighted sum of cells
// at fixed offsets from it.
#pragma once

#include "kernels/layout.hpp"

namespace hugoniot::stencil {

struct Offset {
  int along[3];

  constexpr int operator[](int axis) const { return along[axis]; }
  constexpr int axes() const {
    return (along[0] != 0 ? 1 : 0) + (along[1] != 0 ? 1 : 0) + (along[2] != 0 ? 1 : 0);
  }

  /// That one along a single axis points to; `none` for zero.
  constexpr int side() const {
    const int axis = along[0] != 0 ? 0 : along[1] != 0 ? 1 : 2;
    return along[axis] == 0 ? none : side_of(axis, along[axis] > 0);
  }

  // For one along two axes, its parts along each.
  constexpr Offset first_part() const { return {along[0], along[0] == 0 ? along[1] : 0, 0}; }
  constexpr Offset last_part() const { return {0, along[2] == 0 ? along[1] : 0, along[2]}; }
};

/// Calls `body.operator()<n>()` for each n below `Count`, so that n is a constant there.
template <int Count>
void repeat(const auto& body) {
  if constexpr (Count > 0) {
    repeat<Count - 1>(body);
    body.template operator()<Count - 1>();
  }
}

/// `Offsets::at(n)` is the n-th of `Offsets::count`. Each lies along one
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
      if (Offsets::at(n).axes() > 1) return true;
    }
    return false;
  }

  Stencil(const StageArguments& arguments, const Patch& patch)
      : arguments_(arguments), patch_(patch) {
    if (has_diagonals()) {
      diagonals_ = arguments.diagonals + static_cast<Bits>(patch.start) / Layout::block;
      present_ = diagonals_->present;
    }
    repeat<Offsets::count>(
        [&]<int N>() { weights_[N] = static_cast<Real>(arguments.context.parameters.values[N]); });
  }

  /// Whether the step is cut short to land on a time. It then makes that share of the change.
  bool is_shortened() const {
    return arguments_.context.clock->step != arguments_.context.clock->fixed_step;
  }

  bool lies_on_edge_of_domain() const {
    return has_diagonals() && present_ != Diagonals::all(Layout::dim);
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

  /// For any cell and step, but slowly. It has the bits of `sum`.
  Real result_at(const Coordinates& at) const {
    Real total = 0;
    HUGONIOT_ROLLED
    for (int n = 0; n < Offsets::count; ++n) {
      const Offset offset = Offsets::at(n);
      const auto weight = static_cast<Real>(arguments_.context.parameters.values[n]);
      const Real term = value({at[0] + offset[0], at[1] + offset[1], at[2] + offset[2]});
      total = n == 0 ? weight * term : fma(weight, term, total);
    }
    if (!is_shortened()) return total;
    const Clock& clock = *arguments_.context.clock;
    const Real old = load(patch_.start + Layout::offset(at));
    return fma(static_cast<Real>(clock.step / clock.fixed_step), total - old, old);
  }

  /// Whether a cell that an offset reaches lies beyond an edge of the domain, and so nowhere.
  bool lacks(const Coordinates& at) const {
    const int first = first_side(at);
    const int last = last_side(at);
    return has_diagonals() && first != last &&
           (present_ >> Diagonals::number(first, last) & 1U) == 0;
  }

  /// Of any other such cell.
  Index locate(const Coordinates& at) const {
    const int first = first_side(at);
    const int last = last_side(at);
    if (!has_diagonals() || first == last) return Layout::locate(patch_, at);
    return diagonals_->beyond[Diagonals::number(first, last)] + Layout::offset(at);
  }

  // The same with a few selections and no branch, for a cell at that offset from one of the patch.
  // The patch's first cell stands in for one that is lacking.
  template <int X, int Y, int Z>
  bool lacks_towards(const Coordinates& at) const {
    constexpr int first = Offset{X, Y, Z}.first_part().side();
    constexpr int last = Offset{X, Y, Z}.last_part().side();
    if constexpr (Offset{X, Y, Z}.axes() < 2) {
      return false;
    } else {
      return is_beyond(first, at) & is_beyond(last, at) &
             ((present_ >> Diagonals::number(first, last) & 1U) == 0);
    }
  }

  template <int X, int Y, int Z>
  Index locate_towards(const Coordinates& at) const {
    constexpr int first = Offset{X, Y, Z}.first_part().side();
    constexpr int last = Offset{X, Y, Z}.last_part().side();
    const Index* start = &patch_.start;
    if constexpr (first != none) start = is_beyond(first, at) ? patch_.beyond + first : start;
    if constexpr (last != none) start = is_beyond(last, at) ? patch_.beyond + last : start;
    if constexpr (Offset{X, Y, Z}.axes() > 1) {
      const Index* diagonal = diagonals_->beyond + Diagonals::number(first, last);
      start = is_beyond(first, at) & is_beyond(last, at) ? diagonal : start;
    }
    const Index position = *start + Layout::offset(at);
    return lacks_towards<X, Y, Z>(at) ? patch_.start : position;
  }

  Real load(Index position) const { return Layout::view(arguments_.input).load(position)[0]; }

  /// Beyond an edge of the domain, it extrapolates from the ghost cells of both sides. That is
  /// exact if either is a wall.
  Real value(const Coordinates& at) const {
    if (!lacks(at)) return load(locate(at));
    const auto from = [&](const Coordinates& cell) { return load(locate(cell)); };
    const Coordinates beyond_last = within(at, first_side(at));
    const Coordinates beyond_first = within(at, last_side(at));
    return from(beyond_first) + from(beyond_last) - from(within(beyond_last, last_side(at)));
  }

  /// Stays 0 over finite results, and becomes NaN with any other.
  static Real watch(Real so_far, Real result) {
    return fma(Layout::as_stored({result})[0], Real(0), so_far);
  }

  /// Updates those cells of a column that the clip has, and returns their `watch`.
  Real update_slowly(const Clip<Layout>& clip, int x, int y) const {
    Real watched = 0;
    const int end = clip.has(0, x) ? clip.end(2) : 0;
    HUGONIOT_ROLLED
    for (int z = clip.first(2); z < end; ++z) {
      const Real result = result_at({x, y, z});
      Layout::store_unknowns(Layout::view(arguments_.output),
                             patch_.start + Layout::offset({x, y, z}), {result});
      watched = watch(watched, result);
    }
    return watched;
  }

  void report(Real watched) const {
    if (watched == 0) return;
    dialect::atomic_max(&arguments_.context.clock->findings.rate, inadmissible_rate);
  }

 private:
  static bool is_beyond(int side, const Coordinates& at) {
    return side % 2 == 0 ? at[side / 2] < 0 : at[side / 2] >= Layout::edge;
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
  const Diagonals* diagonals_ = nullptr;
  unsigned present_ = 0;
  Vector<Real, Offsets::count> weights_{};
};

}  // namespace hugoniot::stencil
