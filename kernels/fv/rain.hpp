// Adds the rain to a stage's result, takes the infiltration from it, and counts both.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/fv/count_flow.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot::fv {

/// An item is a line of a patch's cells. It is a row on a CPU, and a column on a GPU, where
/// adjacent threads then read adjacent cells.
template <class Layout>
struct AddRain : EachItem<AddRain<Layout>, FlowArguments> {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Given = typename Physics::Traits::Water;

  struct Sums {
    double rain = 0;
    double infiltration = 0;
    double rate = 0;
  };

  static void apply(const FlowArguments& arguments, Index item) {
    const StageArguments& stage = arguments.repair.stage;
    const Context& context = stage.context;
    if (!context.clock->running()) return;
    const Patch& patch = context.patches[item / Layout::face_cells];
    const Clip<Layout> clip(context, patch);
    const int line = static_cast<int>(item % Layout::face_cells);
    constexpr bool takes_columns = Layout::dim > 1 && dialect::cell_items.threads > 1;
    const Physics physics(context.parameters);
    Sums sums;
    for (int n = 0; n < Layout::edge; ++n) {
      const Coordinates at = takes_columns ? Coordinates{line, n, 0} : Coordinates{n, line, 0};
      if (clip.has(at)) add_to_cell(stage, physics, patch, at, sums);
    }
    if (!clip.reports()) return;
    Findings& findings = context.clock->findings;
    if (stage.checks) dialect::atomic_max(&findings.rate, sums.rate);
    const double weight = arguments.weight / stage.length * Layout::relative_volume(patch);
    count_flow(findings, flow::rain, weight * sums.rain);
    count_flow(findings, flow::infiltration, weight * sums.infiltration);
  }

 private:
  static void add_to_cell(const StageArguments& stage, const Physics& physics, const Patch& patch,
                          const Coordinates& at, Sums& sums) {
    const Context& context = stage.context;
    const auto cell = Layout::view(stage.output) + (patch.start + Layout::offset(at));
    auto q = cell.load(0);
    // A negative depth must stay, so that it is repaired.
    if (q[0] < 0 || q[Physics::Equation::bed] > Given::wall_height) return;
    const Place place =
        Place::at(Layout::centre(context.grid, patch, at), context.clock->time_at(stage.input_time),
                  context.parameters.constants);
    const double length = stage.length * context.clock->step;
    const Real before = q[0];
    const auto wetted = static_cast<Real>(before + length * Given::rain(place));
    q[0] = wetted - min(wetted, static_cast<Real>(length * Given::infiltration(place)));
    // Water that soaks away takes its momentum with it.
    const Real kept = physics.holds_nothing(q) ? 0 : q[0] / wetted;
    for (int k = 1; k < Physics::unknowns; ++k) q[k] *= kept;
    cell.store_unknowns(0, q);
    const auto geometry = Layout::geometry(context.grid, patch, at);
    sums.rain += geometry.volume_factor() * (double{wetted} - before);
    sums.infiltration += geometry.volume_factor() * (double{q[0]} - wetted);
    if (stage.checks) {
      sums.rate = max(sums.rate, physics.rate(Layout::as_stored(q), context.grid, geometry));
    }
  }
};

}  // namespace hugoniot::fv
