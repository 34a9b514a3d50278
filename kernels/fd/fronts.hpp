// Finds the *fronts* of a solution: jumps at which central differences oscillate.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/lines/findings.hpp"

namespace hugoniot::fd {

/// A few cells along x, with the face below each along every axis.
template <class Layout>
struct Stretch {
  using State = typename Layout::State;
  static constexpr int length = lines::stretch_of(Layout::edge);
  static constexpr int in_patch = Layout::cells / length;
  /// The cells at a boundary in which only a sawtooth counts, since the ghost cells need not
  /// continue the solution smoothly.
  static constexpr int margin = 6;

  const Context& context;
  const StateArrays& state;
  const Patch& patch;
  Coordinates first;

  Stretch(const lines::FrontArguments& arguments, Index item)
      : context(arguments.context),
        state(arguments.state),
        patch(context.patches[item / in_patch]),
        first(Layout::coordinates(static_cast<int>(item % in_patch) * length)) {}

  /// The differences across a face.
  struct Across {
    int axis;
    State fifth;
    /// The step between the two sides.
    State step;
    /// The least of the differences, if they alternate in sign. Otherwise it is not positive.
    State sawtooth;
    /// Whether the face is within the margin.
    bool is_outer;
  };

  /// Calls `visit(cell, across)` for each face whose stencil lies within the domain.
  void for_faces(const auto& visit) const {
    using Real = typename Layout::Real;
    HUGONIOT_ROLLED
    for (int n = 0; n < Layout::dim * length; ++n) {
      const int axis = n / length;
      const Coordinates cell = first + Coordinates{n % length, 0, 0};
      const int along = patch.first_cell[axis] + cell[axis];
      const int inside = min(along, (context.grid.cells[axis] << patch.level) - along);
      if (inside < 3) continue;
      const auto across = [&](int depth) {
        const auto pool = Layout::view(state);
        return pool.load(Layout::locate(patch, cell, axis, depth)) -
               pool.load(Layout::locate(patch, cell, axis, -1 - depth));
      };
      const State inner = across(0);
      const State middle = across(1);
      const State outer = across(2);
      State sawtooth;
      for (int k = 0; k < State::size; ++k) {
        const Real sign = inner[k] < 0 ? -1 : 1;
        sawtooth[k] = min(sign * inner[k], min(-sign * middle[k], sign * outer[k]));
      }
      visit(cell, Across{axis, outer - Real(5) * middle + Real(10) * inner,
                         Real(1.0 / 3) * (inner + middle + outer), sawtooth, inside < margin});
    }
  }

  State at(const Coordinates& cell) const {
    return Layout::view(state).load(Layout::locate(patch, cell));
  }
};

/// Finds the range and the roughness of each unknown. An item is a stretch.
template <class Layout>
struct MeasureRoughness : EachItem<MeasureRoughness<Layout>, lines::FrontArguments> {
  using State = typename Layout::State;
  static constexpr int unknowns = Layout::Physics::unknowns;

  static void apply(const lines::FrontArguments& arguments, Index item) {
    const Stretch<Layout> stretch(arguments, item);
    State lowest = stretch.at(stretch.first);
    State highest = lowest;
    for (int x = 1; x < stretch.length; ++x) {
      const State q = stretch.at(stretch.first + Coordinates{x, 0, 0});
      for (int k = 0; k < unknowns; ++k) {
        lowest[k] = min(lowest[k], q[k]);
        highest[k] = max(highest[k], q[k]);
      }
    }
    State roughest{};
    int faces = 0;
    stretch.for_faces([&](const Coordinates& /*cell*/, const auto& across) {
      if (across.is_outer) return;
      for (int k = 0; k < unknowns; ++k) roughest[k] = max(roughest[k], fabs(across.fifth[k]));
      ++faces;
    });
    const auto raise = [](Bits& target, double value) {
      dialect::atomic_max(&target, lines::Roughness::ordered(value));
    };
    for (int k = 0; k < unknowns; ++k) {
      lines::Roughness& found = arguments.roughness[k];
      raise(found.highest, highest[k]);
      raise(found.minus_lowest, -lowest[k]);
      raise(found.roughest, roughest[k]);
      if (faces >= stretch.length) raise(found.minus_quietest, -roughest[k]);
    }
  }
};

/// Finds the first cell at a front. An item is a stretch. Jumps are ignored where the medium jumps
/// too, and near a point source.
template <class Layout>
struct FindFront : EachItem<FindFront<Layout>, lines::FrontArguments> {
  using State = typename Layout::State;
  static constexpr int unknowns = Layout::Physics::unknowns;

  static void apply(const lines::FrontArguments& arguments, Index item) {
    const Stretch<Layout> stretch(arguments, item);
    stretch.for_faces([&](const Coordinates& cell, const auto& across) {
      for (int k = 0; k < unknowns; ++k) {
        const lines::FrontThreshold& least = arguments.thresholds[k];
        const auto jump = max(least.counts_sawtooth ? across.sawtooth[k] : 0,
                              across.is_outer ? 0 : fabs(across.step[k]));
        if (fabs(across.fifth[k]) <= least.roughness || jump <= least.step) continue;
        if (medium_jumps(stretch.at(cell), across.fifth)) return;
        if (is_still(stretch, cell, across.axis)) return;
        if (is_near_source(arguments, stretch.patch, cell)) return;
        const Index number = Index{stretch.patch.number} * Layout::cells + Layout::offset(cell);
        dialect::atomic_min(arguments.front, number * max_unknowns + k);
      }
    });
  }

 private:
  static bool medium_jumps(const State& q, const State& fifth) {
    bool jumps = false;
    for (int k = unknowns; k < State::size; ++k) jumps |= 100 * fabs(fifth[k]) > fabs(q[k]);
    return jumps;
  }

  /// A jump rings only if something moves across it.
  static bool is_still(const Stretch<Layout>& stretch, const Coordinates& cell, int axis) {
    const typename Layout::Physics physics(stretch.context.parameters);
    const auto speed = [&](int shift) {
      return physics.max_speed(physics.derive(stretch.at(moved(cell, axis, shift))), axis);
    };
    return speed(-1) == 0 && speed(0) == 0;
  }

  static bool is_near_source(const lines::FrontArguments& arguments, const Patch& patch,
                             const Coordinates& cell) {
    constexpr double reach = 16;
    const Grid& grid = arguments.context.grid;
    const auto x = Layout::centre(grid, patch, cell);
    for (Index n = 0; n < arguments.point_source_count; ++n) {
      bool is_near = true;
      for (int axis = 0; axis < Layout::dim; ++axis) {
        is_near &= fabs(x[axis] - arguments.point_sources[n][axis]) < reach * grid.spacing[axis];
      }
      if (is_near) return true;
    }
    return false;
  }
};

}  // namespace hugoniot::fd
