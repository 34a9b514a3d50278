// Applies an equation's implicit source after a whole high-order step (first-order splitting).
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/core/layout.hpp"

namespace hugoniot::lines {

template <class Layout>
struct ImplicitSource : EachCell<Layout> {
  using Arguments = StateArguments;

  static void run(const StateArguments& arguments, const Group& group) {
    const Context& context = arguments.context;
    if (!context.clock->running()) return;
    const typename Layout::Physics physics(context.parameters);
    const auto step = static_cast<typename Layout::Real>(context.clock->step);
    const auto state = Layout::view(arguments.state) + context.patches[group.index].start;
    EachCell<Layout>::for_cells(group, [&](int x, int row) {
      const int cell = x + Layout::edge * row;
      state.store_unknowns(cell, physics.equation.implicit_source(state.load(cell), step));
    });
  }
};

}  // namespace hugoniot::lines
