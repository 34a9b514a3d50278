// The weighted sums of `method = "stencil"`, which the CPU and GPU traversals share:
//
//     u_new(i) = sum over n of weights[n] u(i + offsets[n])
#pragma once

#include "kernels/core/layout.hpp"

namespace hugoniot::stencil {

struct Offset {
  int along[3];

  constexpr int operator[](int axis) const { return along[axis]; }
  constexpr int reach(int axis) const { return max(along[axis], -along[axis]); }
  /// Returns a bit for each axis along which the offset is not zero.
  constexpr int axes() const {
    return (along[0] != 0 ? 1 : 0) | (along[1] != 0 ? 2 : 0) | (along[2] != 0 ? 4 : 0);
  }
  constexpr Offset without(int bits) const {
    return {(bits & 1) != 0 ? 0 : along[0], (bits & 2) != 0 ? 0 : along[1],
            (bits & 4) != 0 ? 0 : along[2]};
  }
};

constexpr bool are_several(int bits) { return (bits & (bits - 1)) != 0; }

/// Calls `body.operator()<n>()` for each n below `Count`, so that n is a constant there.
template <int Count>
void repeat(const auto& body) {
  if constexpr (Count > 0) {
    repeat<Count - 1>(body);
    body.template operator()<Count - 1>();
  }
}

/// `Offsets::at(n)` is the n-th of `Offsets::count`. The weights are the equation's parameters.
template <class Layout, class Offsets>
class WeightedSums {
 public:
  using Real = typename Layout::Real;

  /// Returns the largest offset along the axis, among all offsets or only the diagonal ones.
  static constexpr int reach(int axis, bool of_diagonals = false) {
    int most = 0;
    for (int n = 0; n < Offsets::count; ++n) {
      const Offset at = Offsets::at(n);
      if (!of_diagonals || are_several(at.axes())) most = max(most, at.reach(axis));
    }
    return most;
  }

  static constexpr int diagonal_reach() {
    return max(reach(0, true), max(reach(1, true), reach(2, true)));
  }

  WeightedSums(const StageArguments& arguments, const Patch& patch)
      : arguments_(arguments), patch_(patch) {
    if constexpr (diagonal_reach() > 0) {
      diagonals_ = arguments.diagonals + patch.start.block;
      ends_ = diagonals_->ends;
    }
    repeat<Offsets::count>(
        [&]<int N>() { weights_[N] = static_cast<Real>(arguments.context.parameters.values[N]); });
  }

  /// Returns whether the step is cut short to land on a given time. The change is then scaled down.
  bool is_shortened() const {
    return arguments_.context.clock->step != arguments_.context.clock->fixed_step;
  }

  bool lies_on_edge_of_domain() const {
    return are_several(static_cast<int>((ends_ | ends_ >> 1U) & 0b010101U));
  }

  /// Returns the weighted sum, where `value.operator()<x, y, z>()` gives the cell at an offset.
  Real sum(const auto& value) const {
    Real total = 0;
    repeat<Offsets::count>([&]<int N>() {
      constexpr Offset at = Offsets::at(N);
      const Real term = value.template operator()<at[0], at[1], at[2]>();
      total = N == 0 ? weights_[N] * term : fma(weights_[N], term, total);
    });
    return total;
  }

  // `axes_outside` and `locate` take a hint for each axis: the sign of the offset, if it is known.
  // That rules out one or both sides of the patch, which leaves a few selections and no branch.
  static constexpr int anywhere() { return 2; }

  /// Returns a bit for each axis along which the cell lies outside the domain.
  template <int X = anywhere(), int Y = anywhere(), int Z = anywhere()>
  int axes_outside(const Coordinates& at) const {
    const auto bit = [this](int axis, int step) {
      return step != 0 && (ends_ >> side_of(axis, step > 0) & 1U) != 0 ? 1 << axis : 0;
    };
    return bit(0, step_to<X>(at[0])) | bit(1, step_to<Y>(at[1])) | bit(2, step_to<Z>(at[2]));
  }

  /// Returns a cell's address. Beyond an edge of the domain, a cell of the patch stands in.
  template <int X = anywhere(), int Y = anywhere(), int Z = anywhere()>
  Address locate(const Coordinates& at) const {
    const Offset steps{step_to<X>(at[0]), step_to<Y>(at[1]), step_to<Z>(at[2])};
    const Address* start = &patch_.start;
    if constexpr (diagonal_reach() > 0) {
      start = diagonals_->beyond + (no_direction + steps[0] + 3 * steps[1] + 9 * steps[2]);
    } else {
      HUGONIOT_UNROLL
      for (int axis = 0; axis < Layout::dim; ++axis) {
        start = steps[axis] != 0 ? patch_.beyond + side_of(axis, steps[axis] > 0) : start;
      }
    }
    return *start + Layout::offset(at);
  }

  Real load(Address position) const { return Layout::view(arguments_.input).load(position)[0]; }

  /// Extrapolates to a cell that is outside the domain along several axes, which is exact at walls.
  /// `mirrored(bits)` is the value of the cell's mirror image along the axes in `bits`.
  static Real extrapolated(int axes, const auto& mirrored) {
    Real total = 0;
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if ((axes >> axis & 1) != 0) total += mirrored(axes ^ 1 << axis);
    }
    return total - Real(axes == 0b111 ? 2 : 1) * mirrored(axes);
  }

  Real value(const Coordinates& at) const {
    const int axes = axes_outside(at);
    if (!are_several(axes)) return load(locate(at));
    return extrapolated(axes, [&](int bits) {
      Coordinates image = at;
      HUGONIOT_UNROLL
      for (int axis = 0; axis < Layout::dim; ++axis) {
        if ((bits >> axis & 1) == 0) continue;
        image[axis] = (at[axis] < 0 ? -1 : 2 * Layout::edge - 1) - at[axis];
      }
      return load(locate(image));
    });
  }

  /// Accumulates a check that stays 0 while the results are finite, and otherwise becomes NaN.
  static Real watch(Real so_far, Real result) {
    return fma(Layout::as_stored({result})[0], Real(0), so_far);
  }

  /// The general path, which also handles a shortened step. It updates a column's cells within the
  /// clip, bit for bit as `sum` does, and returns their `watch`.
  Real update_slowly(const Clip<Layout>& clip, int x, int y) const {
    Real watched = 0;
    const int end = clip.has(0, x) ? clip.end(2) : 0;
    HUGONIOT_ROLLED
    for (int z = clip.first(2); z < end; ++z) {
      const Real result = result_at({x, y, z});
      Layout::view(arguments_.output)
          .store_unknowns(patch_.start + Layout::offset({x, y, z}), {result});
      watched = watch(watched, result);
    }
    return watched;
  }

  void report(Real watched) const {
    if (watched == 0) return;
    dialect::atomic_max(&arguments_.context.clock->findings.rate, inadmissible_rate);
  }

 private:
  template <int Hint>
  static int step_to(int at) {
    constexpr bool may_be_below = Hint < 0 || Hint == anywhere();
    return may_be_below && at < 0 ? -1 : Hint > 0 && at >= Layout::edge ? 1 : 0;
  }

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

  const StageArguments& arguments_;
  const Patch& patch_;
  const Diagonals* diagonals_ = nullptr;
  unsigned ends_ = 0;
  Vector<Real, Offsets::count> weights_{};
};

}  // namespace hugoniot::stencil
