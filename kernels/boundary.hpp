// Fills the ghost slabs at the domain's boundary. An item is one ghost cell.
#pragma once

#include "kernels/each_item.hpp"
#include "kernels/layout.hpp"
#include "kernels/problem.hpp"

namespace hugoniot {

template <class Layout, class Problem, int GhostWidth>
struct FillBoundary : EachItem<FillBoundary<Layout, Problem, GhostWidth>, BoundaryArguments> {
  using Physics = typename Layout::Physics;
  using State = typename Layout::State;

  static void apply(const BoundaryArguments& arguments, Index item) {
    const Context& context = arguments.context;
    if (!context.clock->running()) return;
    constexpr SlabShape slab_shape{Layout::dim, Layout::edge, GhostWidth};
    const BoundarySlab slab = arguments.slabs[item / slab_shape.cells()];
    const Patch& patch = context.patches[slab.patch];
    const Coordinates ghost =
        slab_shape.cell(slab.side, static_cast<int>(item % slab_shape.cells()));
    const Place place = Place::at(Layout::centre(context.grid, patch, ghost),
                                  context.clock->time_at(arguments.time), context.constants);
    const auto condition = Problem::boundary(slab.side, place);
    const State q = condition.kind == BoundaryKind::prescribed
                        ? prescribe(arguments, condition.prescribed, item, patch.level)
                        : continue_interior(arguments, slab, ghost, condition.kind);
    Layout::view(arguments.state).store(Layout::locate(patch, ghost), q);
    if (Problem::boundary_varies && arguments.time == 1) {
      watch_inflow(context, slab.side, place, patch.level);
    }
  }

  static double rate_of(const Context& context, const State& q, int level) {
    return Physics(context.parameters).rate(q, context.grid, level);
  }

  /// Waves that come in bound the step like those inside.
  static State prescribe(const BoundaryArguments& arguments, const Given<State::size>& given,
                         Index item, int level) {
    const Context& context = arguments.context;
    const State q = state_from<Physics>(given, context.parameters);
    const double rate = rate_of(context, q, level);
    Findings& findings = context.clock->findings;
    if (rate >= inadmissible_rate) {
      dialect::atomic_min(&findings.bad_ghost, item);
    } else {
      dialect::atomic_max(arguments.time == 1 ? &findings.rate : &findings.inflow_rate, rate);
    }
    return q;
  }

  /// Looks between the stages, so that the long step of a calm flow does not pass over a pulse.
  static void watch_inflow(const Context& context, int side, Place place, int level) {
    Clock& clock = *context.clock;
    if (clock.fixed_step > 0 || clock.idle_step == 0) return;
    for (int look = 1; look * clock.idle_step < clock.step; ++look) {
      place.t = clock.time + look * clock.idle_step;
      const auto condition = Problem::boundary(side, place);
      if (condition.kind != BoundaryKind::prescribed) continue;
      const double rate =
          rate_of(context, state_from<Physics>(condition.prescribed, context.parameters), level);
      if (rate < inadmissible_rate) dialect::atomic_max(&clock.findings.inflow_rate, rate);
    }
  }

  static State continue_interior(const BoundaryArguments& arguments, BoundarySlab slab,
                                 const Coordinates& ghost, BoundaryKind kind) {
    const bool wall = kind == BoundaryKind::wall;
    Coordinates inside = ghost;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (ghost[axis] < 0) inside[axis] = wall ? -1 - ghost[axis] : 0;
      if (ghost[axis] >= Layout::edge) {
        inside[axis] = wall ? 2 * Layout::edge - 1 - ghost[axis] : Layout::edge - 1;
      }
    }
    const Patch& patch = arguments.context.patches[slab.patch];
    const State q = Layout::view(arguments.state).load(patch.start + Layout::offset(inside));
    return wall ? Physics(arguments.context.parameters).reflect(q, slab.side / 2) : q;
  }
};

}  // namespace hugoniot
