// The kernels that decide whether a step stands.
#pragma once

#include "kernels/each_item.hpp"
#include "kernels/layout.hpp"

namespace hugoniot {

/// Has one item.
struct FinishStep : EachItem<FinishStep, Clock*> {
  static void apply(Clock* clock, Index /*item*/) {
    if (clock->running()) clock->finish_step();
  }
};

/// Finds what the last stage finds, and also which cells are bad. An item is a cell.
template <class Layout>
struct Survey : EachItem<Survey<Layout>, SurveyArguments> {
  static void apply(const SurveyArguments& arguments, Index item) {
    using Physics = typename Layout::Physics;
    const Context& context = arguments.context;
    const Patch& patch = context.patches[item / Layout::cells];
    const Index position = patch.start + item % Layout::cells;
    const double rate =
        Physics(context.parameters)
            .rate(Layout::view(arguments.state).load(position), context.grid, patch.level);
    Findings& findings = context.clock->findings;
    dialect::atomic_max(&findings.rate, rate);
    if (rate < arguments.bad_rate) return;
    dialect::atomic_min(&findings.bad_cell, item);
    if (arguments.marks == nullptr) return;
    unsigned char& mark = arguments.marks[Layout::cell_number(position)];
    if (mark == 0) dialect::atomic_max(&findings.newly_marked, Bits{1});
    mark = 1;
  }
};

}  // namespace hugoniot
