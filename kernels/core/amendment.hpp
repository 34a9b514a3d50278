// What the kernels share that amend a cell after a stage's sweep.
#pragma once

#include "kernels/core/layout.hpp"

namespace hugoniot {

/// Reports the rate of a cell's amended state, if the stage checks its result. A merged cell is
/// checked only once it has been merged.
template <class Layout>
void report_amended(const StageArguments& stage, const Patch& patch, const Coordinates& at,
                    const typename Layout::State& q) {
  const Context& context = stage.context;
  const auto geometry = Layout::geometry(context.grid, patch, at);
  if (!Layout::checks(stage, patch) || geometry.is_merged() ||
      !Clip<Layout>(context, patch).reports()) {
    return;
  }
  dialect::atomic_max(&context.clock->findings.rate,
                      typename Layout::Physics(context.parameters).rate(q, context.grid, geometry));
}

}  // namespace hugoniot
