// Finds how much of a step a shortened mantissa rounds away.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/stage.hpp"

namespace hugoniot::fv {

/// Computes a trial first-order stage, and records only the size of its changes. An item is a cell.
template <class Stage>
struct FindChanges : EachItem<FindChanges<Stage>, ChangeArguments> {
  using Layout = typename Stage::Layout;

  static void apply(const ChangeArguments& arguments, Index item) {
    Clock clock = *arguments.context.clock;
    clock.step = arguments.step;
    StageArguments trial{arguments.context, arguments.state, arguments.state, {}, 0, 1};
    trial.context.clock = &clock;
    const Patch& patch = arguments.context.patches[item / Layout::cells];
    const Coordinates at = Layout::coordinates(static_cast<int>(item % Layout::cells));
    const Stage stage(trial, patch.level);
    const auto load = [&](int axis, int distance) {
      return Layout::view(arguments.state).load(Layout::locate(patch, at, axis, distance));
    };
    const auto geometry = Layout::geometry(trial.context.grid, patch, at);
    const auto sample = [&](int axis, int distance) {
      return stage.sample(load(axis, distance), moved(geometry.cell, axis, distance));
    };
    const auto old = load(0, 0);
    const auto centre = sample(0, 0);
    typename Stage::Differences differences{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      differences[axis] =
          Stage::difference(geometry, axis, leaving(stage.flux(centre, sample(axis, 1), axis)),
                            entering(stage.flux(sample(axis, -1), centre, axis)));
    }
    const auto q = stage.update(old, centre, differences, geometry,
                                Layout::centre(trial.context.grid, patch, at));
    for (int k = 0; k < Stage::Physics::unknowns; ++k) {
      note(arguments.changes[k], old[k], q[k], k == 0 ? Layout::Coding::rounded_part(old) : old[k]);
    }
  }

  /// Records one change. A packed weak wave is already a staircase, whose changes are zero or about
  /// one unit in the last place. So this records the largest change that rounding could lose.
  static void note(Changes& changes, double old, double exact, double stored) {
    const double change = fabs(exact - old);
    // Changes at the level of round-off, as in a state at rest, do not count.
    if (!(change > 1e-13 * fabs(old))) return;
    dialect::atomic_max(&changes.largest, change);
    constexpr Bits exponent = Bits{0x7ff} << full_mantissa;
    const double half_place =
        __builtin_bit_cast(double, __builtin_bit_cast(Bits, stored) & exponent) *
        power_of_two(-1 - Layout::format().mantissa_bits);
    if (change < 8 * half_place) dialect::atomic_max(&changes.largest_lost, half_place);
  }
};

}  // namespace hugoniot::fv
