// Adds the point sources to the output of a stage.
#pragma once

#include "kernels/core/amendment.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot {

/// An item is a deposit. A cell's first item adds all its deposits, so that their order is fixed.
template <class Layout, class Problem>
struct AddPointSources : EachItem<AddPointSources<Layout, Problem>, PointSourceArguments> {
  using Physics = typename Layout::Physics;

  static void apply(const PointSourceArguments& arguments, Index item) {
    const StageArguments& stage = arguments.stage;
    const Context& context = stage.context;
    const Clock& clock = *context.clock;
    const Deposit* deposits = arguments.deposits;
    const Address position = deposits[item].position;
    if (!clock.running() || (item > 0 && deposits[item - 1].position == position)) return;
    const Patch& patch = context.patches[deposits[item].patch];
    const Clip<Layout> clip(context, patch);
    if (context.skips(patch.level) || !clip.has(Layout::coordinates(position.cell))) return;
    const Place now{{}, clock.time_at(stage.input_time), context.parameters.constants};
    auto q = rounded<double>(Layout::view(stage.output).load(position));
    for (Index n = item; n < arguments.count && deposits[n].position == position; ++n) {
      const int row = deposits[n].row;
      const double amount = stage.length * clock.step *
                            Problem::source_rate(row / source_rows, now) * deposits[n].density;
      for (int k = 0; k < Physics::unknowns; ++k) {
        q[k] += amount * arguments.amplitudes[row * Physics::unknowns + k];
      }
    }
    const auto result = Layout::as_stored(rounded<typename Layout::Real>(q));
    Layout::view(stage.output).store_unknowns(position, result);
    report_amended<Layout>(stage, patch, Layout::coordinates(position.cell), result);
  }
};

}  // namespace hugoniot
