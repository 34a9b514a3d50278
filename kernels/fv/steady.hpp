// The search for a steady state, in which each cell takes the longest step that it can.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/fv/stage.hpp"
#include "kernels/numerics/step_limit.hpp"

namespace hugoniot::fv {

/// Multiplies what a stage has changed in a cell by the ratio of the cell's own step to the common
/// one. That leaves the steady states as they are. An item is a patch.
template <class Stage>
struct StretchStep : EachCell<typename Stage::Layout> {
  using Arguments = StageArguments;
  using Layout = typename Stage::Layout;
  using Real = typename Stage::Real;

  static void run(const Arguments& arguments, const Group& group) {
    const Context& context = arguments.context;
    const Clock& clock = *context.clock;
    if (!clock.running()) return;
    const Patch& patch = context.patches[group.index];
    const Stage stage(arguments, patch.level);
    const StepLimit<typename Stage::Physics> limit{
        context.parameters, context.grid, patch, clock.time, 0, clock.stable_courant, false};
    const auto base = Layout::view(arguments.base) + patch.start;
    const auto input = Layout::view(arguments.input) + patch.start;
    const auto output = Layout::view(arguments.output) + patch.start;
    const double fastest = clock.rate;
    StretchStep::for_cells(group, [&](int x, int row) {
      const int cell = x + Layout::edge * row;
      const Coordinates at{x, row % Layout::rows, row / Layout::rows};
      const auto old = base.load(cell);
      const auto start =
          Stage::blends
              ? stage.start(stage.sample(input.load(cell), Layout::indices(patch, at)), base, cell)
              : old;
      const double rate = limit.rate(old, Layout::geometry(limit.grid, patch, at),
                                     Layout::centre(limit.grid, patch, at));
      const auto ratio = static_cast<Real>(rate > 0 ? fastest / rate : 1);
      output.store_unknowns(cell, start + ratio * (output.load(cell) - start));
    });
  }
};

/// Sums the squares of each unknown's change in a step, and then those of its values. An item is a
/// patch.
template <class Layout>
struct SumChanges : EachItem<SumChanges<Layout>, ResidualArguments, Items::patches> {
  static constexpr int unknowns = Layout::Physics::unknowns;

  static void apply(const ResidualArguments& arguments, Index item) {
    const Patch& patch = arguments.context.patches[item];
    Vector<double, 2 * unknowns> sums{};
    for (int cell = 0; cell < Layout::cells; ++cell) {
      const auto before = Layout::view(arguments.before).load(patch.start + cell);
      const auto after = Layout::view(arguments.after).load(patch.start + cell);
      for (int k = 0; k < unknowns; ++k) {
        const double change = after[k] - before[k];
        sums[k] += change * change;
        sums[unknowns + k] += double{after[k]} * after[k];
      }
    }
    for (int k = 0; k < sums.size; ++k) arguments.sums[item * sums.size + k] = sums[k];
  }
};

}  // namespace hugoniot::fv
