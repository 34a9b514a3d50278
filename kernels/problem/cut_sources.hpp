// A cell within which the equation's source jumps or has a narrow peak gets the source's mean. The
// sweep has added the value at its centre, and this pass adds the difference.
#pragma once

#include "kernels/core/amendment.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/numerics/averages.hpp"

namespace hugoniot {

/// An item is a line of a patch's cells along x.
template <class Layout>
struct CorrectCutSources : EachItem<CorrectCutSources<Layout>, CutArguments> {
  using Physics = typename Layout::Physics;

  static void apply(const CutArguments& arguments, Index item) {
    const Context& context = arguments.lines.stage.context;
    if (!context.clock->running()) return;
    const Patch& patch = context.patches[item / Layout::face_cells];
    Coordinates at =
        Layout::coordinates(static_cast<int>(item % Layout::face_cells) * Layout::edge);
    const Coordinates first = Box::of<Layout>(patch, at).cell;
    const Cut beyond{patch.level, first + Coordinates{Layout::edge, 0, 0}, 0, 0};
    const Cuts& cuts = arguments.cuts;
    for (Index n = cuts.first_from({patch.level, first, 0, 0});
         n < cuts.count && cuts.cuts[n].precedes(beyond); ++n) {
      at[0] = cuts.cuts[n].cell[0] - first[0];
      if (Clip<Layout>(context, patch).has(at)) mend(arguments, patch, at, cuts.cuts[n]);
    }
  }

  static void mend(const CutArguments& arguments, const Patch& patch, const Coordinates& at,
                   const Cut& cut) {
    const LineArguments& lines = arguments.lines;
    const StageArguments& stage = lines.stage;
    const Address position = Layout::locate(patch, at);
    // A round of the subcell limiter has discarded this correction only in the elements it redid.
    if (lines.round != 0 && lines.marks[Layout::cell_number(position)] != lines.round) return;
    const auto input = Layout::view(stage.input).load(position);
    auto q = rounded<double>(Layout::view(stage.output).load(position));
    const Clock& clock = *stage.context.clock;
    const bool spans_step = arguments.contents == Contents::mean_over_step;
    HUGONIOT_ROLLED
    for (int n = 0; n < (spans_step ? 2 : 1); ++n) {
      const double time = clock.time_at(spans_step ? gauss<2>().node[n] + 0.5 : stage.input_time);
      const double length = (spans_step ? 0.5 : 1) * stage.length * clock.step;
      const auto missed = lacking(arguments, Box::of<Layout>(patch, at), cut, input, time);
      for (int k = 0; k < Physics::unknowns; ++k) q[k] += length * missed[k];
    }
    const auto result = Layout::as_stored(rounded<typename Layout::Real>(q));
    Layout::view(stage.output).store_unknowns(position, result);
    report_amended<Layout>(stage, patch, at, result);
  }

  static auto lacking(const CutArguments& arguments, const Box& box, const Cut& cut,
                      const typename Layout::State& q, double time) {
    const Context& context = arguments.lines.stage.context;
    const Physics physics(context.parameters);
    const auto source = [&](const Point<3>& shift) {
      const Place place = box.place<Physics>(context, time, shift);
      Point<Layout::dim> x{};
      for (int axis = 0; axis < Layout::dim; ++axis) x[axis] = place.x[axis];
      return rounded<double>(physics.source(physics.derive(q), x, time));
    };
    return arguments.cuts.mean(cut, source) - source({});
  }
};

}  // namespace hugoniot
