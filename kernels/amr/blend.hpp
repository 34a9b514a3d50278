// Interpolation in time, for levels that take their own steps.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"

namespace hugoniot::amr {

/// Whether an interpolated state can stand in for the true one. Extrapolation can leave a film of
/// water with the momentum of a deeper one.
template <class Physics, class State>
bool is_plausible(const Physics& physics, const State& q, const State& base, const State& other) {
  if constexpr (HasEmptyCells<typename Physics::Equation>) {
    Vector<typename Physics::Real, Physics::dim> ones{};
    for (auto& each : ones.values) each = 1;
    return physics.rate(q, ones) <= 2 * max(physics.rate(base, ones), physics.rate(other, ones));
  } else {
    return physics.admissible(physics.derive(q));
  }
}

/// A view of a blend of at most `Terms` terms, by the offsets from some cell.
template <class Layout, int Terms>
struct BlendView {
  const Blend& blend;
  Address origin;

  typename Layout::State load(int at) const {
    const auto base = Layout::view(blend.base).load(origin + at);
    auto q = base;
    HUGONIOT_UNROLL
    for (int n = 0; n < Terms; ++n) {
      // A single term has no branch, so that a GPU overlaps the loads of many cells.
      if (Terms > 1 && n >= blend.terms) break;
      const auto other = Layout::view(blend.others[n]).load(origin + at);
      for (int k = 0; k < Layout::Physics::unknowns; ++k) {
        q[k] += static_cast<typename Layout::Real>(blend.weights[n]) * (other[k] - base[k]);
      }
    }
    return q;
  }

  BlendView operator+(int shift) const { return {blend, origin + shift}; }
};

/// Whose ghost cells a kernel fills at a level jump.
enum class Fills : unsigned char { both, fine, coarse };

/// The two sides of a level jump, as a kernel that fills ghost cells reads them. If it fills only
/// one side, then the other side is at another time, and is read through a blend.
template <class Layout, Fills Which, int Terms>
struct JumpSides {
  static constexpr bool fills_fine() { return Which != Fills::coarse; }
  static constexpr bool fills_coarse() { return Which != Fills::fine; }

  const JumpArguments& arguments;
  typename Layout::Physics physics;

  explicit JumpSides(const JumpArguments& given) : arguments(given), physics(given.parameters) {}

  static bool skips(const JumpArguments& arguments, const Jump& jump) {
    if constexpr (Which == Fills::fine) return jump.coarse_level + 1 != arguments.level;
    if constexpr (Which == Fills::coarse) {
      return jump.coarse_level != arguments.level || jump.coarse_patch == none;
    }
    return false;
  }

  auto fine(Address origin) const { return side<fills_fine()>(origin); }
  auto coarse(Address origin) const { return side<fills_coarse()>(origin); }

  /// Returns `value(view of the other side)`. If that is not plausible, it takes the blend's base.
  typename Layout::State plausible(Address origin, const auto& value) const {
    const auto q = value(BlendView<Layout, Terms>{beyond(), origin});
    if (beyond().terms == 0) return q;
    const auto base = value(Layout::view(beyond().base) + origin);
    const auto other = HasEmptyCells<typename Layout::Physics::Equation>
                           ? value(Layout::view(beyond().others[0]) + origin)
                           : base;
    return is_plausible(physics, q, base, other) ? q : base;
  }

  void store(Address ghost, const typename Layout::State& q) const {
    Layout::view(arguments.target.pool).store(ghost, q);
  }

 private:
  const Blend& beyond() const { return Which == Fills::fine ? arguments.coarser : arguments.finer; }

  template <bool IsOwn>
  auto side(Address origin) const {
    if constexpr (IsOwn) {
      return Layout::view(arguments.target.pool) + origin;
    } else {
      return BlendView<Layout, Terms>{beyond(), origin};
    }
  }
};

/// Writes a blend to whole patches. An item is a cell.
template <class Layout>
struct BlendCells : EachItem<BlendCells<Layout>, BlendArguments> {
  static void apply(const BlendArguments& arguments, Index item) {
    const Context& context = arguments.context;
    if (!context.clock->running()) return;
    const Address at =
        context.patches[item / Layout::cells].start + static_cast<int>(item % Layout::cells);
    const auto output = Layout::record(arguments.output, at);
    output.store_unknowns(0, BlendView<Layout, most_blended>{arguments.blend, at}.load(0));
    output.store_carried(0, Layout::record(arguments.carrier, at).load_carried(0));
  }
};

}  // namespace hugoniot::amr
